"""Each step in a sentence or two, with its actual numbers."""

from math import inf
from typing import TYPE_CHECKING

import numpy as np

from .seeds import tied
from .settings import Density
from .words import agreeing, apart, census, count, listing, number, typed

if TYPE_CHECKING:
    from .dbscan_state import DbscanState
    from .optics_state import Offer, OpticsState
    from .run import Run


def head_count(run: "Run", p: int) -> str:
    """'A has 3 points within ε = 2, itself included, and MinPts is 4'."""
    size, reach = len(run.neighbourhood(p)[0]), f"within ε = {typed(run.eps)}"
    if run.count_self:
        found = f"{count(size, 'point')} {reach}, itself included"
    else:
        found = f"{count(size - 1, 'other point')} {reach}"
    return f"{run.points.name(p)} has {found}, and MinPts is {run.min_pts}"


def nth_nearest(density: Density) -> str:
    """Which neighbour sets the core distance: '2nd nearest other point'."""
    k = density.needed - 1
    suffix = "th" if k % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(k % 10, "th")
    return (f"{k}{suffix} " if k != 1 else "") + "nearest other point"


def optics_message(state: "OpticsState") -> str:
    run, p, name = state.run, state.current, state.run.points.name
    if p is None:
        points = count(len(run.points), "point")
        if state.phase == "ready":
            return f"OPTICS will put {points} in order, with {run.density}. Nothing is taken yet."
        starts = count(int(np.sum(run.reachability == inf)), "fresh start")
        return f"Done: the ordering holds {points}, after {starts}. The plot is the result."
    if state.phase == "start":
        return (
            f"The seed queue is empty, so the walk starts afresh at {name(p)}. "
            "No point has made it an offer, so its reachability is undefined (∞)."
        )
    if state.phase == "pop":
        key = run.reachability[p]
        others = np.flatnonzero(tied(state.keys, key)).tolist()
        tie = f" It is tied with {listing(others, name, 3)}; any tied point may go first."
        return (
            f"{name(p)} has the smallest key, {number(key)}, so it is taken, "
            f"and {number(key)} is its reachability." + (tie if others else "")
        )
    if state.phase == "update":
        return f"{name(p)} is core, so it makes offers. {_offers(state)}"
    core = run.core_distance[p]
    if core == inf:
        return (
            f"{head_count(run, p)}, so it is not core. "
            "Its core distance is undefined (∞), and it makes no offers."
        )
    why = f"the distance to its {nth_nearest(run.density)}"
    why = why if run.density.needed > 1 else "it needs no other point"
    return f"{head_count(run, p)}, so it is core. Its core distance is {number(core)}: {why}."


def _offers(state: "OpticsState") -> str:
    arrays, name = state.offer_arrays, state.run.points.name
    if len(arrays.rows) == 0:
        return "But every point within ε of it is already processed."
    if len(arrays.rows) > 5:
        entered, lowered, kept = arrays.kinds()
        return (
            f"Of its {len(arrays.rows):,} unprocessed neighbours, "
            f"{len(entered):,} {agreeing(entered, 'enters', 'enter')} the queue, "
            f"{len(lowered):,} {agreeing(lowered, 'gets', 'get')} a smaller key and "
            f"{len(kept):,} {agreeing(kept, 'keeps', 'keep')} the old one."
        )
    offers = [arrays.offer(index) for index in np.concatenate(arrays.kinds())]
    return "; ".join(f"{name(offer.row)} {_outcome(offer)}" for offer in offers) + "."


def _outcome(offer: "Offer") -> str:
    if offer.outcome == "entered":
        return f"enters at {number(offer.offer)}"
    if offer.outcome == "lowered":
        return "falls from {} to {}".format(*apart(offer.old_key, offer.offer))
    return f"keeps its {number(offer.old_key)}"


def dbscan_message(state: "DbscanState") -> str:
    run, p, name = state.run, state.current, state.run.points.name
    if p is None:
        if state.phase == "ready":
            points = count(len(run.points), "point")
            return f"DBSCAN will label {points}, with {run.density}. Every point is unseen."
        return f"Done: {census(run.labels)}."
    cluster = f"cluster {run.labels[p]}"
    if run.roles[p] != "core":
        if state.phase == "visit":
            return f"{head_count(run, p)}, so it is not core. It is noise, for now."
        return (
            f"{head_count(run, p)}, so it is not core. "
            f"It stays in {cluster} as a border point, and brings in no one."
        )
    news = []
    if joined := state.joined:
        news.append(f"{listing(joined, name, 4)} {agreeing(joined, 'joins', 'join')} the frontier")
    if reclaimed := state.reclaimed:
        verb = agreeing(reclaimed, "is reclaimed as a border point", "are reclaimed as border")
        news.append(f"{listing(reclaimed, name, 3)}, once noise, {verb}")
    role = f"starts {cluster}" if state.phase == "visit" else f"extends {cluster}"
    if not news and state.phase == "expand":
        return f"{head_count(run, p)}, so it is core. All its neighbours are already in a cluster."
    return (
        f"{head_count(run, p)}, so it is core and {role}. {'; '.join(news) or 'No one joins it'}."
    )
