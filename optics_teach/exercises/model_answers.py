"""OPTICS in plain Python: the solutions that lesson 8 shows, and the helpers its checker lends."""

from collections.abc import Callable
from math import dist, inf

Point = tuple[float, ...]
ByRow = dict[int, float]


def neighbours(points: list[Point], p: int, eps: float) -> ByRow:
    distances = {q: dist(points[p], points[q]) for q in range(len(points))}
    return {q: distance for q, distance in distances.items() if distance <= eps}


def core_distance(near: ByRow, min_pts: int) -> float:
    if len(near) < min_pts:
        return inf
    return sorted(near.values())[min_pts - 1]


def update(seeds: ByRow, near: ByRow, core: float, processed: list[int]) -> ByRow:
    for q, distance in near.items():
        if q not in processed:
            seeds[q] = min(seeds.get(q, inf), max(core, distance))
    return seeds


def walk(
    points: list[Point],
    eps: float,
    min_pts: int,
    neighbours: Callable[..., ByRow],
    core_distance: Callable[..., float],
    update: Callable[..., ByRow],
) -> tuple[list[int], list[float]]:
    ordering: list[int] = []
    reachability_list: list[float] = []
    seeds: ByRow = {}
    while len(ordering) < len(points):
        if seeds:
            p = min(seeds, key=lambda q: (seeds[q], q))
        else:
            p = next(q for q in range(len(points)) if q not in ordering)
        ordering.append(p)
        reachability_list.append(seeds.pop(p, inf))
        near = neighbours(points, p, eps)
        core = core_distance(near, min_pts)
        if core < inf:
            seeds = update(seeds, near, core, ordering)
    return ordering, reachability_list
