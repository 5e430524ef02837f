import inspect
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import OPTICS

import optics_teach as ot
from optics_teach.algorithms import dbscan, optics_walk
from tests.support import blobs, eight, inf, on_paper, runs, table_of, ten


def test_the_worked_example():
    run = ten()
    assert run.ordering.tolist() == [0, 1, 2, 3, 4, 5, 6, 7, 9, 8]
    assert run.reachability_list.tolist() == [inf, 1, 1, 1, inf, 1, 1, 1, 8**0.5, inf]
    assert run.core_distance_list.tolist() == [1] * 8 + [inf] * 2
    assert run.state(3).seeds == [(1, 1), (2, 1), (3, 2**0.5)]
    assert run.state(6).message == (
        "(1, 2) is core, so it makes offers. (2, 2) falls from 1.41 to 1; (2, 1) keeps its 1."
    )
    assert [offer.outcome for offer in run.state(6).offers] == ["kept", "lowered"]
    assert run.table()["queue after"][0] == "(1, 2): 1, (2, 1): 1, (2, 2): 1.41"


@pytest.mark.parametrize("eps", [1, 2.5, 2.82])
def test_the_circulating_table_comes_out_at_a_smaller_radius(eps):
    run = ot.optics(ot.datasets.ten_points(), eps, 2, count_self=False, prefer=[0, 1, 3, 2])
    assert run.ordering.tolist() == [0, 1, 3, 2, 4, 5, 6, 7, 8, 9]
    assert run.reachability_list.tolist() == [inf, 1, 1, 1, inf, 1, 1, 1, inf, inf]
    assert ten().cut(eps).tolist() == [0] * 4 + [1] * 4 + [-1] * 2


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("dimensions", "eps"), [(1, 0.05), (2, 0.4), (2, 3), (3, inf), (8, 6)])
def test_equals_scikit_learn(metric, dimensions, eps):
    array = blobs(300, dimensions)
    run = ot.optics(ot.Points(array, metric=metric), eps, 6)
    # Given the table, since its own distances break exact ties by their last bit.
    table = cdist(array, array, {"manhattan": "cityblock"}.get(metric, metric))
    theirs = OPTICS(min_samples=6, max_eps=eps, metric="precomputed", cluster_method="dbscan")
    theirs.fit(table)
    assert run.ordering.tolist() == theirs.ordering_.tolist()
    assert run.predecessor.tolist() == theirs.predecessor_.tolist()
    np.testing.assert_allclose(run.reachability, theirs.reachability_)
    np.testing.assert_allclose(run.core_distance, theirs.core_distances_)


@given(runs(), st.randoms(use_true_random=False))
def test_any_legal_order_is_reproduced_by_prefer(run, random):
    ordering, bars, cores = on_paper(
        table_of(run.points), run.eps, run.density.needed, random.choice
    )
    again = ot.optics(run.points, run.eps, run.min_pts, count_self=run.count_self, prefer=ordering)
    assert again.ordering.tolist() == ordering
    assert (again.reachability_list.tolist(), again.core_distance_list.tolist()) == (bars, cores)


@given(runs())
def test_the_rules_of_the_walk(run):
    states = list(run.steps())
    assert sorted(states[-1].ordering) == list(range(len(run.points)))
    assert (states[0].phase, states[-1].phase) == ("ready", "done")
    for before, after in zip(states, states[1:], strict=False):
        old, new = dict(before.seeds), dict(after.seeds)
        assert all(new[row] <= old[row] for row in old.keys() & new.keys())
        assert after == run.state(after.step)
        if after.phase == "pop":
            assert before.seeds[0] == (after.current, min(old.values()))
        if after.phase == "start":
            assert not old
        for offer in after.offers:
            assert offer.offer == max(after.core_distance_list[-1], offer.distance)
            assert new[offer.row] == min(offer.offer, old.get(offer.row, inf))


@pytest.mark.parametrize("eps", [0.25, inf])
def test_seeking_across_checkpoints_equals_stepping(eps):
    run = ot.optics(blobs(400).round(1), eps, 4, prefer=[399, 7])
    for state in list(run.steps())[::7]:
        sought = run.state(state.step)
        assert sought == state
        assert np.array_equal(sought.offered_by, state.offered_by)


@pytest.mark.parametrize("eps", [0.1, 1.5])
def test_a_folded_queue_and_the_tree_change_nothing(eps, monkeypatch):
    """Large enough for both. The table of distances has no tree, and its queue is kept unfolded."""
    points = ot.Points(blobs(4_300).round(2))
    run = ot.optics(points, eps, 5, prefer=range(4_299, 0, -3))
    queues = run.table()["queue after"][::500].tolist() if eps < 1 else None
    monkeypatch.setattr(optics_walk.FoldedKeys, "FROM", 5_000)
    table = ot.Points.from_distances(points.distances())
    plain = ot.optics(table, eps, 5, prefer=range(4_299, 0, -3))
    assert np.array_equal(run.ordering, plain.ordering)
    assert np.array_equal(run.reachability, plain.reachability)
    assert queues is None or queues == plain.table()["queue after"][::500].tolist()


def test_states_hold_plain_values_and_print_names_and_the_convention():
    state = eight().state(6)
    values = [state.current, *state.seeds[0], *state.offers[0], state.ordering[0]]
    values += state.reachability_list + state.core_distance_list
    assert {type(value) for value in values} == {int, float, str}
    assert "C: 2, E: 2" in repr(state)
    assert "(counting the point itself)" in repr(state)
    assert "(not counting the point itself)" in repr(ten().table())


def test_a_small_fall_gets_enough_digits():
    assert "from 5.001 to 5" in ot.optics([0, 0.001, 5.001], min_pts=2).state(6).message


@pytest.mark.parametrize("algorithm", [ot.optics, ot.dbscan])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eps": -1}, "eps"),
        ({"eps": np.nan}, "eps"),
        ({"eps": "3"}, "eps"),
        ({"min_pts": 0}, "min_pts"),
        ({"min_pts": 2.5}, "min_pts"),
        ({"min_pts": True}, "min_pts"),
        ({"min_pts": inf}, "min_pts"),
        ({"count_self": "no"}, "count_self"),
    ],
)
def test_bad_settings(algorithm, options, message):
    with pytest.raises(ValueError, match=message):
        algorithm([1, 2], **{"eps": 1} | options)


def test_bad_prefer_and_step():
    with pytest.raises(ValueError, match="no point 'Z'"):
        ot.optics({"A": 1}, prefer=["Z"])
    with pytest.raises(ValueError, match="from 0 to 29"):
        ten().state(30)


@pytest.mark.parametrize("algorithm", [ot.optics, ot.dbscan])
@pytest.mark.parametrize("array", [blobs(3_000), np.zeros((3_000, 2))], ids=["blobs", "twins"])
def test_memory_is_linear_when_all_are_neighbours(algorithm, array):
    tracemalloc.start()
    algorithm(array, 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000**2 * 8 / 8  # an eighth of a table of distances


@pytest.mark.parametrize("module", [optics_walk, dbscan])
def test_a_walk_is_short_enough_to_read(module):
    assert len(inspect.getsource(module.walk).splitlines()) < 25
