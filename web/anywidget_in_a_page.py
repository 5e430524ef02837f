"""The little of anywidget that our widgets use. The real one imports IPython, which is slow."""

from types import SimpleNamespace
from typing import Any

from traitlets import HasTraits


class AnyWidget(HasTraits):
    """The host gives each widget its `send`, and calls its `receive`."""

    comm: Any = None
    _handle_msg = None

    def __init__(self) -> None:
        self.comm = SimpleNamespace()

    def on_msg(self, callback: Any) -> None:
        pass
