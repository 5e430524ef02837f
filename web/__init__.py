"""The web edition: the lessons as static pages, with their Python running in the browser."""
