"""A Jupyter server extension that keeps saved notebooks readable, and dragging smooth.

The launcher turns it on.
"""

from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


def keep_pictures(notebook: Any) -> None:
    """Drop each reference to a live widget, and leave the picture that is stored beside it.

    Otherwise a reopened notebook looks for the widget, and says "Error displaying widget".
    """
    saved = notebook.get("metadata", {}).get("widgets", {}).get(STATE, {}).get("state", {})
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            # Someone else's widget may come back from saved state. Ours need a kernel.
            if VIEW in data and ("image/png" in data or data[VIEW].get("model_id") not in saved):
                del data[VIEW]


def pre_save_hook(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: Any) -> None:
    app.contents_manager.register_pre_save_hook(pre_save_hook)

    connection: Any = app.web_app.settings["kernel_websocket_connection_class"]

    class Prompt(connection):
        def connect(self) -> Any:
            # Without this, TCP holds each small frame back for 40 ms while a learner drags.
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    app.web_app.settings["kernel_websocket_connection_class"] = Prompt
