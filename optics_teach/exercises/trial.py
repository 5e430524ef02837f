"""Calling a learner's function: its prints, its exceptions and its endless loops are contained."""

import copy
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from types import FrameType
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    result: Any
    trouble: str  # empty if it returned
    printed: str


class LoopGuard:
    """Counts the lines of the learner's own code as they run, and stops it after too many."""

    def __init__(self, most_lines: int) -> None:
        self.lines_left, self.is_on = most_lines, False

    def __enter__(self) -> None:
        self.debugger, self.is_on = sys.gettrace(), True
        sys.settrace(self.trace)

    def __exit__(self, *_: object) -> None:
        self.is_on = False
        sys.settrace(self.debugger)

    def trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "call" and _is_library(frame):
            return None
        # Other events also fire while a generator is cleaned up, where Python ignores a raise.
        if event == "line":
            self.lines_left -= 1
            if self.lines_left < 0:
                raise Endless(self, frame)
        return self.trace


class Endless(BaseException):
    """Python stops tracing when a trace function raises, and a bare `except:` can swallow this
    exception. So when it is thrown away, it turns the guard on again."""

    def __init__(self, guard: LoopGuard, frame: FrameType) -> None:
        self.guard, self.frame = guard, frame

    def __del__(self) -> None:
        if self.guard.is_on:
            self.frame.f_trace = self.guard.trace
            sys.settrace(self.guard.trace)


def _is_library(frame: FrameType) -> bool:
    """Importing pandas alone runs a million lines, and none of them is the learner's."""
    package = str(frame.f_globals.get("__name__")).split(".")[0]
    is_installed = "-packages" in frame.f_code.co_filename
    return is_installed or package in sys.stdlib_module_names or package == "optics_teach"


def trial(function: Callable[..., Any], arguments: dict[str, Any], most_lines: int) -> Outcome:
    own, printed, result, trouble = copy.deepcopy(arguments), StringIO(), None, ""
    guard = LoopGuard(most_lines)
    try:
        with redirect_stdout(printed), guard:
            result = function(*own.values())
    except (Exception, SystemExit, Endless) as error:
        trouble = f"Your function raised {type(error).__name__}: {error}"
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        if frames := [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]:
            trouble += f"\n  in {frames[-1].name}, line {frames[-1].lineno}: {frames[-1].line}"
    if guard.lines_left < 0:
        trouble = (
            f"Your function was still running after {most_lines:,} lines, so it was stopped. "
            "Does every turn of its loop bring the end nearer?"
        )
    return Outcome(result, trouble, printed.getvalue())
