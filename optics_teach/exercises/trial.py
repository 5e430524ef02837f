"""Calling a learner's function: its prints, its exceptions and its endless loops are contained."""

import copy
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any, NamedTuple


class Endless(BaseException):
    """Not an Exception, so that a learner's `except Exception` does not swallow it."""


class Outcome(NamedTuple):
    result: Any
    arguments: dict[str, Any]  # as the function left them
    trouble: str  # empty if it returned
    printed: str


def call_text(name: str, arguments: dict[str, Any]) -> str:
    shown = [key if callable(value) else f"{key}={value!r}" for key, value in arguments.items()]
    return f"{name}({', '.join(shown)})"


def trial(function: Callable[..., Any], arguments: dict[str, Any], most_lines: int) -> Outcome:
    lines = 0

    def tracer(_: Any, event: str, __: Any) -> Any:
        nonlocal lines
        # Other events also fire while a generator is cleaned up, where Python ignores a raise.
        if event == "line" and (lines := lines + 1) > most_lines:
            raise Endless
        return tracer

    own, printed, result, trouble = copy.deepcopy(arguments), StringIO(), None, ""
    debugger = sys.gettrace()
    try:
        with redirect_stdout(printed):
            sys.settrace(tracer)
            try:
                result = function(*own.values())
            finally:
                sys.settrace(debugger)
    except Endless:
        trouble = (
            f"Your function was still running after {most_lines:,} lines, so it was stopped. "
            "Does every turn of its loop bring the end nearer?"
        )
    except Exception as error:
        trouble = f"Your function raised {type(error).__name__}: {error}"
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        for frame in [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file][
            -1:
        ]:
            trouble += f"\n  in {frame.name}, line {frame.lineno}: {frame.line}"
    return Outcome(result, own, trouble, printed.getvalue())
