"""TreeExplorer and XiStepper, and what the explorers say of real data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components

import optics_teach as ot
from optics_teach.algorithms.tree import Hierarchy
from optics_teach.widgets.tree_explorer import Dendrogram, stability_area
from tests.support import blobs, dozen, landscape, rows_of, runs, texts_of


def area(x, y):
    return abs(np.sum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2


def tags_of(explorer):
    return {marks.texts[0] for marks in explorer.scene().plot("plot").find("tags")}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("min_size", [2, 5])
def test_the_dendrogram_and_the_edges_are_single_linkage(seed, min_size):
    X = np.random.default_rng(seed).random((25, 2))
    merges, explorer = linkage(X, "single"), ot.TreeExplorer(ot.optics(X, min_pts=2), min_size)
    drawn = Dendrogram(Hierarchy(explorer.run, min_size))
    walls = np.r_[drawn.limbs[:, 2], drawn.twigs[:, 2]]
    np.testing.assert_allclose(np.unique(walls[walls < np.inf]), merges[:, 2])
    explorer.level = merges[17:19, 2].mean()
    scene, pieces = explorer.scene(), fcluster(merges, explorer.level, "distance")
    (edges,) = scene.plot("points").find("line", "edge")
    rows = [np.argmax(X[:, :1] == ends, axis=0) for ends in edges.x.reshape(-1, 3).T[:2]]
    joined = np.zeros((25, 25))
    joined[*rows] = 1
    found = connected_components(joined, directed=False)[1]
    assert np.array_equal(found[:, None] == found, pieces[:, None] == pieces)
    (brackets,) = scene.plot("plot").find("brackets")
    sizes = np.bincount(pieces)
    assert sorted(brackets.x2 - brackets.x) == sorted(sizes[sizes > 1])


@settings(max_examples=40)
@given(runs(), st.sampled_from([None, 2, 4]))
def test_it_starts_from_the_valleys_that_last_and_each_area_is_a_stability(run, min_size):
    assert np.array_equal(landscape(run, min_size).labels, run.clusters(min_size).labels)
    for valley in Hierarchy(run, min_size).valleys:
        assert area(*stability_area(valley)) == pytest.approx(valley.stability, abs=1e-9)


def test_the_numbers_of_two_examples_worked_by_hand():
    assert tags_of(landscape(dozen(), 3)) == {"0.667", "2.35 ≥ 1.33", "3.84", "0.48 < 6.19"}
    other = landscape(ot.optics([0, 1, 2, 3, 7, 8, 9, 10, 30, 32, 34, 36, 100], min_pts=2), 3)
    assert {"3", "1.6 < 6", "1.8"} < tags_of(other)


def test_branches_are_chosen_at_any_depth():
    explorer = ot.TreeExplorer(dozen(), 3)

    def click(first, last):
        ends = [(box.left + 0.5, box.right - 0.5) for box in explorer.scene().plot("plot").regions]
        explorer.on_choose(ends.index((first, last)))
        return "".join(str(label) if label >= 0 else "-" for label in explorer.labels)

    assert click(0, 3) == "000011112222"
    assert click(4, 7) == "0000----1111"
    assert click(0, 7) == "000000001111"
    assert click(0, 11) == "000000000000"
    assert click(4, 7) == "000011112222"
    explorer.level = 0.5
    assert explorer.labels.max() == 2
    explorer.on_reset("")
    assert explorer.labels.max() == 1
    explorer.min_size = 5
    assert len(explorer.scene().plot("plot").regions) == 1


def test_survival_is_the_worse_of_two_overlaps():
    run = ot.optics([0, 1, 2, 3, 50, 51, 52, 53, 200, 201], min_pts=2)
    # The pair is no valley at MinPts 4. Its best overlap there is with the whole plot.
    assert run.survival().tolist() == [1, 1, 2 / 10]
    assert run.survival([0, 0, 0, -1, 1, 1, 1, 1, 1, -1]).tolist() == [3 / 4, 4 / 5]
    assert run.survival([-1] * 10).tolist() == []


@pytest.mark.parametrize("seed", range(6))
def test_random_scatter_is_warned_of_and_clear_groups_are_not(seed):
    scatter = ot.optics(np.random.default_rng(seed).random((400, 2)))
    for min_size in (None, 10):
        assert ot.TreeExplorer(scatter, min_size).scene().caption.startswith("⚠")
    groups = np.random.default_rng(seed).normal(size=(300, 2)) + 9 * (np.arange(300)[:, None] % 3)
    assert "3 clusters chosen. Each survives" in ot.TreeExplorer(ot.optics(groups)).scene().caption


def test_a_cluster_is_described_in_the_files_own_units():
    penguins = ot.datasets.penguins()
    explorer = ot.TreeExplorer(ot.optics(penguins.standardized(), min_pts=10))
    scene, table = explorer.scene(), penguins.table
    (text,) = (box.text for box in scene.plot("plot").regions if box.text.startswith("Cluster 1"))
    inside, column = explorer.labels == 1, table["bill depth (mm)"]
    own, rest = column[inside].mean(), column[~inside].mean()
    assert f"of {inside.sum()} points" in text
    assert f"bill depth (mm): {round(own, 2):g} and {round(rest, 2):g}" in text
    assert scene.records[-1].startswith(f"Line {table.index[-1]}: ")
    assert f"body mass (g) {table['body mass (g)'].iloc[-1]}" in scene.records[-1]


@pytest.mark.parametrize("widget", ["TreeExplorer", "ReachabilityExplorer", "ParameterExplorer"])
def test_the_explorers_colour_by_known_classes(widget):
    run = (ot.dbscan if widget == "ParameterExplorer" else ot.optics)(blobs(6), 5, 2)
    explorer = getattr(ot, widget)(run, classes=["b", "a", None, "b", "a", "a"])
    points = explorer.scene().plot("points")
    assert [text for text, _ in points.key][:3] == ["b", "a", "unknown"]
    assert (rows_of(points, "class 0"), rows_of(points, "class 1")) == ({0, 3}, {1, 4, 5})
    explorer.on_control("classes", "false")
    assert not rows_of(explorer.scene().plot("points"), "class 0")
    with pytest.raises(ValueError, match="one name for each of the 6 points"):
        getattr(ot, widget)(run, classes=["a"])


@pytest.mark.parametrize("plot", [ot.plot_points, ot.plot_reachability])
def test_the_name_of_a_class_stays_text(plot):
    ax = plot(ot.optics(blobs(4), min_pts=2), [r"$\frac$", "_b", "_b", r"$\frac$"])
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.get_legend().texts][:2] == [r"\$\frac\$", "_b"]


def test_the_scan_is_shown_step_by_step():
    tree = dozen().xi(0.25, 3)
    stepper, states = ot.XiStepper(tree), list(tree.steps())
    for step, state in enumerate(states[:-1]):
        scene = stepper.scene_at(step)
        plot, so_far = scene.plot("plot"), states[: step + 1]
        assert scene.caption == state.message
        (brackets,) = plot.find("brackets", "bracket")
        valleys = [each.valley for each in so_far if each.valley]
        assert list(zip(brackets.x + 0.5, brackets.x2 - 0.5, strict=True)) == valleys
        (ups,) = plot.find("band", "stretch up")
        assert ups.x.tolist() == [each.up[0] for each in so_far if each.phase == "up"]
        assert bool(plot.find("brackets", "refused")) == (state.phase == "refused")
    (ratios,) = plot.find("texts")
    assert dict(zip(ratios.x, ratios.texts, strict=True)) == {
        0.5: "0", 3.5: "0.67", 4.5: "0.67", 7.5: "0.08", 8.5: "0.04", 11.5: "0",
    }  # fmt: skip
    assert texts_of(stepper.scene_at(2).panel("steps"))[1] == [
        "3 to 4",
        "up",
        "2 ÷ 3 = 0.667 ≤ 0.75",
    ]
    assert tree.summary in stepper.scene_at(len(states) - 1).caption
    with pytest.raises(ValueError, match=r"run\.xi"):
        ot.XiStepper(dozen().clusters())
