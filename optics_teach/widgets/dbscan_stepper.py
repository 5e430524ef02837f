"""Stepping through DBSCAN."""

from ..algorithms.dbscan import DbscanRun
from ..pictures.dbscan_picture import DbscanPicture
from .stepper import Stepper
from .widget import checked_run


class DbscanStepper(Stepper):
    """Step through a DBSCAN run. `.step` can be set or linked, and `.state` is what is shown.

    >>> import optics_teach as ot
    >>> DbscanStepper(ot.dbscan([0, 1, 2], eps=1, min_pts=3), step=2).state.labels
    [0, 0, 0]
    """

    draws = DbscanPicture

    def __init__(self, run: DbscanRun, step: int = 0) -> None:
        self.picture = DbscanPicture(checked_run(run, DbscanRun, "dbscan"))
        super().__init__()
        self.step = step
        self.open_on(self.picture, ["step"])
