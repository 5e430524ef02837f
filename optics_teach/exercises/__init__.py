"""Checkers, hints, solutions and generated problems."""
