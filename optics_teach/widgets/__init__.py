"""The widgets: ipywidgets around one small viewer in JavaScript."""
