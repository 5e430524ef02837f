"""Datasets, and reading and writing files."""
