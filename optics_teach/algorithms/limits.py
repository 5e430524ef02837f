"""How much is too much, and how long is long enough for a progress bar."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

RUN_POINTS = 200_000
WIDGET_POINTS = 20_000
TABLE_POINTS = 5_000
FILE_BYTES = 100_000_000
EXPORT_FRAMES = 1_000


def check_size(count: int, limit: int, holder: str) -> None:
    """Refuse more points than `holder` is meant for."""
    if count > limit:
        raise ValueError(
            f"{holder} takes at most {limit:,} points, and these are {count:,}. Take a sample."
        )


def progress(name: str, items: Iterable[Any] | None = None, total: int | None = None) -> Any:
    """A progress bar that appears only if the work lasts over two seconds."""
    return tqdm(items, name, total, leave=False, delay=2)
