"""Points, OPTICS, DBSCAN, extraction, parameter choice and narration. No display."""
