import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs, make_circles, make_moons

import optics_teach as ot
from tests.support import same_groups


@pytest.mark.parametrize(
    ("points", "cut", "sizes", "dbscan_noise"),
    [
        (ot.datasets.three_blobs, 0.4, [5, 97, 99, 99], 4),
        (ot.datasets.mixed_blobs, 0.7, [5, 101, 94, 100], 5),
    ],
)
def test_the_two_experiments(points, cut, sizes, dbscan_noise):
    assert np.bincount(ot.optics(points(), 2, 5).cut(cut) + 1).tolist() == sizes
    assert np.sum(ot.dbscan(points(), cut, 5).labels < 0) == dbscan_noise


@pytest.mark.parametrize(
    ("points", "eps"),
    [(ot.datasets.rings, 0.2), (ot.datasets.rings, 0.25), (ot.datasets.moons, 0.2)],
)
def test_dbscan_finds_the_two_shapes(points, eps):
    labels = ot.dbscan(points(), eps, 5).labels
    assert np.mean(labels < 0) < 0.02
    assert same_groups(labels[labels >= 0], np.repeat([0, 1], 150)[labels >= 0])


def separates(labels):
    """Whether most of each knot, and most of the cloud, has a cluster of its own."""
    groups = [labels[:60], labels[60:120], labels[120:180], labels[280:]]
    votes = [np.bincount(group[group >= 0], minlength=1) for group in groups]
    held = all(2 * vote.max() > len(group) for vote, group in zip(votes, groups, strict=True))
    return held and len({vote.argmax() for vote in votes}) == 4


@pytest.mark.parametrize("min_pts", [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50])
def test_no_single_radius_separates_the_nested_clusters(min_pts):
    points = ot.datasets.nested()
    assert not any(
        separates(ot.dbscan(points, eps, min_pts).labels) for eps in np.arange(0.04, 4, 0.04)
    )


def test_xi_does_separate_them():
    assert separates(ot.optics(ot.datasets.nested(), min_pts=10).xi().labels)


def test_the_letters_hold_every_case():
    run = ot.dbscan(ot.datasets.letters(), 2.5, 4)
    assert run.chain("B", "A") and not run.chain("A", "B")
    assert len(run.chain("B", "G")) == 4
    assert (
        run.common_core("A", "F") is not None
        and not run.chain("A", "F")
        and not run.chain("F", "A")
    )
    assert list(run.reached_by("G")) in ([0, 1], [1, 0])
    assert run.roles[run.points.row("L")] == "noise"


def test_the_real_data():
    quakes, penguins = ot.datasets.earthquakes(), ot.datasets.penguins()
    assert (len(quakes), np.sum(quakes.table["kind"] != "earthquake")) == (1707, 28)
    assert penguins.table["species"].value_counts().to_dict() == {
        "Adelie": 151,
        "Gentoo": 123,
        "Chinstrap": 68,
    }


def discs():
    random, parts = np.random.RandomState(19), []
    knots = [(1.9, 3.6, 0.4, 60), (4.1, 3.7, 0.4, 60), (3, 1.8, 0.4, 60)]
    for x, y, radius, size in [*knots, (3, 3, 2.5, 100), (9.5, 9.5, 4.5, 120)]:
        angle, away = random.uniform(0, 2 * np.pi, size), radius * np.sqrt(random.rand(size))
        parts.append(np.c_[x + away * np.cos(angle), y + away * np.sin(angle)])
    return np.vstack(parts).round(3)


def bridge():
    random, groups = np.random.RandomState(0), []
    for x in (-2.8, 2.8):
        angle, reach = random.uniform(0, 2 * np.pi, 60), 0.9 * np.sqrt(random.uniform(0, 1, 60))
        groups.append(np.c_[x + reach * np.cos(angle), reach * np.sin(angle)])
    trail = np.c_[np.linspace(-1.75, 1.75, 11), random.normal(0, 0.06, 11)]
    return np.vstack([*groups, trail]).round(3)


def test_the_bridge_holds_at_a_small_min_pts_only():
    low, high = (ot.optics(ot.datasets.bridge(), min_pts=k).cut(0.5) for k in (2, 10))
    assert (low == 0).all() and same_groups(high[:120], np.repeat([0, 1], 60))


def test_the_digits_are_scikit_learns():
    ours, theirs = ot.datasets.digits(), load_digits()
    assert np.array_equal(ours, theirs.data)
    names = np.array(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    )
    assert ours.table["digit"].tolist() == names[theirs.target].tolist()


RECIPES = {
    "bridge": bridge(),
    "three_blobs": make_blobs(
        300, centers=[(1, 1), (-1, -1), (1, -1)], cluster_std=0.35, random_state=1
    )[0],
    "mixed_blobs": make_blobs(
        300, centers=[(1, 1), (-1, -1), (2, -2)], cluster_std=[0.35, 0.1, 0.8], random_state=0
    )[0],
    "rings": make_circles(300, shuffle=False, noise=0.1, factor=0.3, random_state=6)[0],
    "moons": make_moons(300, shuffle=False, noise=0.06, random_state=0)[0],
    "nested": discs(),
}


@pytest.mark.parametrize("name", RECIPES)
def test_a_generated_file_holds_the_numbers_of_its_recipe(name):
    np.testing.assert_allclose(getattr(ot.datasets, name)(), RECIPES[name], rtol=0, atol=1e-14)


def test_pointing_at_a_digit_names_it_and_lists_no_pixels():
    assert ot.datasets.digits().records()[1] == "Line 3: digit one"
    assert "body mass (g) 3750" in ot.datasets.penguins().records()[0]
