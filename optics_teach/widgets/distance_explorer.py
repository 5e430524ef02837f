"""Core distance and reachability, by hand."""

from ..algorithms.optics import OpticsRun, optics
from ..algorithms.reachability import Reach
from ..pictures.distance_picture import DistancePicture
from .pair_widget import PairWidget
from .settings import point_setting
from .widget import checked_run


class DistanceExplorer(PairWidget):
    """See which side of max(core distance, distance) wins, between two points of an OPTICS run.

    `source`, `target`, `eps` and `min_pts` can be read and set. Read `points`, `run`,
    `core_distance` and `reachability` for what the learner has made of them.

    >>> import optics_teach as ot
    >>> explorer = DistanceExplorer(ot.optics([0, 1, 3], min_pts=3), source=0, target=1)
    >>> explorer.reachability
    3.0
    >>> explorer.swap()
    >>> explorer.reachability
    2.0
    """

    source, target = point_setting(), point_setting()
    picture: DistancePicture

    def __init__(
        self, run: OpticsRun, source: int | str = 0, target: int | str | None = None
    ) -> None:
        self._run = checked_run(run, OpticsRun, "optics")
        super().__init__(DistancePicture(run.points, run.eps), run, source, target)
        self._shown: object = None
        self.open_on(self.picture, ["source", "target", "eps", "min_pts"], self.pair_controls())

    @property
    def run(self) -> OpticsRun:
        """The picture needs no walk, so a new one is made only when it is asked for."""
        if self._run.points is not self.points or self._run.density != self.density:
            self._run = optics(self.points, self.eps, self.min_pts, count_self=self._count_self)
        return self._run

    @property
    def core_distance(self) -> float:
        return self.picture.reach.core

    @property
    def reachability(self) -> float:
        return self.picture.reach.value

    def apply(self) -> None:
        super().apply()
        question = (self.points, self.density, *self.picture.pair)
        if question != self._shown:
            self._shown, self.picture.reach = question, Reach(*question)

    def summary(self) -> str:
        return f"{self.density}\n{self.picture.caption()}"
