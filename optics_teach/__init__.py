"""Learn DBSCAN and OPTICS by stepping through them.

>>> import optics_teach as ot
>>> ot.optics(ot.datasets.ten_points(), eps=3, min_pts=2, count_self=False).ordering.tolist()
[0, 1, 2, 3, 4, 5, 6, 7, 9, 8]
"""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that nobody waits for a library that they do not need.
_HOMES = {
    "Points": "algorithms.points",
    "optics": "algorithms.optics",
    "dbscan": "algorithms.dbscan",
    "k_distances": "algorithms.parameters",
    "grid_search": "algorithms.parameters",
    "datasets": "data.datasets",
    "load_points": "data.load_points",
    "save_points": "data.save_points",
    "plot_points": "pictures.plots",
    "plot_reachability": "pictures.plots",
    "plot_k_distances": "pictures.plots",
    "check_order": "exercises.order",
    "problem": "exercises.practice",
    "homework": "exercises.practice",
    "worksheets": "exercises.printing",
    "OpticsStepper": "widgets.optics_stepper",
    "DbscanStepper": "widgets.dbscan_stepper",
    "DefinitionsTour": "widgets.definitions_tour",
    "ParameterExplorer": "widgets.parameter_explorer",
    "DistanceExplorer": "widgets.distance_explorer",
    "ReachabilityExplorer": "widgets.reachability_explorer",
    "PointEditor": "widgets.point_editor",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'optics_teach' has no attribute {name!r}")
    module = import_module(f".{_HOMES[name]}", __name__)
    return module if name == "datasets" else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
