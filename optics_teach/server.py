"""A Jupyter server extension: a widget whose kernel is gone opens as its picture, and dragging is
smooth. Also here is the little that a widget needs to know of the kernel that it is in."""

import inspect
import os
import sys
from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
MARK = "optics_teach"


def running_request() -> dict[str, Any]:
    """The message that the kernel is answering, or nothing outside a kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.get_parent() if hasattr(shell, "get_parent") else {}  # type: ignore[union-attr]


def is_watched() -> bool:
    """False under nbconvert, whose page could load a live widget only from the internet."""
    takes_input = running_request().get("content", {}).get("allow_stdin", True)
    return takes_input or "VOILA_REQUEST_URL" in os.environ


def kernel_mark() -> dict[str, Any]:
    """Metadata for a widget's output, which says that it is ours and which process holds it."""
    import psutil

    return {MARK: {"pid": os.getpid(), "started": psutil.Process().create_time()}}


def _is_running(mark: dict[str, Any]) -> bool:
    import psutil

    try:
        return abs(psutil.Process(mark["pid"]).create_time() - mark["started"]) < 2
    except (psutil.Error, KeyError, TypeError, ValueError):
        return False


def show_pictures(model: dict[str, Any]) -> dict[str, Any]:
    """In a notebook that is being opened, leave only the picture of each of our widgets whose
    kernel has ended. Otherwise Jupyter looks for the widget, and says that it cannot display it."""
    notebook = model.get("content") if model.get("type") == "notebook" else None
    for cell in (notebook or {}).get("cells", []):
        for output in cell.get("outputs", []):
            mark = output.get("metadata", {}).get(MARK)
            if mark and not _is_running(mark):
                del output["metadata"][MARK]
                output["data"].pop(VIEW, None)
    return model


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: Any) -> None:
    get = app.contents_manager.get  # there is a hook for saving, but none for opening

    async def get_later(*arguments: Any, **options: Any) -> dict[str, Any]:
        return show_pictures(await get(*arguments, **options))

    def get_now(*arguments: Any, **options: Any) -> dict[str, Any]:
        return show_pictures(get(*arguments, **options))

    app.contents_manager.get = get_later if inspect.iscoroutinefunction(get) else get_now
    connection: Any = app.web_app.settings["kernel_websocket_connection_class"]

    class Prompt(connection):
        def connect(self) -> Any:
            # Without this, TCP holds each small message back for 40 ms while a learner drags.
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    app.web_app.settings["kernel_websocket_connection_class"] = Prompt
