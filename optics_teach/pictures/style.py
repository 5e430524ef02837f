"""One meaning for each colour and symbol, everywhere. Nothing differs by colour alone."""

from typing import Any

Style = dict[str, Any]

INK, GREY, SILVER, FAINT = "#1f2933", "#7b8591", "#98a3af", "#e6e9ed"
SLATE, ORANGE, RED, PURPLE = "#4a5d78", "#d98c00", "#d1400f", "#8a2be2"
LIT, HOVERED = "#ffefc2", "#e9dcfb"  # behind text
# Orange and red are left out: they mean "waiting" and "current".
CLUSTERS = ("#0072b2", "#009e73", "#c2569b", "#8c5a2b", "#3fb0e8", "#8f9410", "#5a4fcf", "#a51c3d")


def cluster_colour(index: int) -> str:
    return SILVER if index < 0 else CLUSTERS[index % len(CLUSTERS)]


def _solid(marker: str, colour: str, size: float, zorder: float = 3) -> Style:
    return {"marker": marker, "color": colour, "ms": size, "mew": 0, "zorder": zorder}


def _hollow(marker: str, colour: str, size: float, zorder: float = 3) -> Style:
    return _solid(marker, colour, size, zorder) | {"mfc": "none", "mew": 1.7}


UNTOUCHED = _solid("o", SILVER, 6, 2)
DONE = CORE = _solid("o", SLATE, 9)
WAITING = _hollow("o", ORANGE, 9, 2.5)
CURRENT = _solid("*", RED, 19, 6) | {"mec": "white", "mew": 0.6}
BORDER = _hollow("s", SLATE, 7.5)
NOISE = _hollow("x", GREY, 6.5, 2)
HOVER = _hollow("o", PURPLE, 19, 7) | {"mew": 2.2}
FLAGGED = _hollow("D", INK, 13, 5) | {"mew": 1.2}
FIRST = _hollow("o", RED, 18, 5)  # of a chosen pair
SECOND = _hollow("p", INK, 21, 5) | {"mew": 1.3}
CLIPPED = _solid("^", INK, 7, 4)

EPS_LINE: Style = {"color": INK, "lw": 1.2, "ls": (0, (5, 3)), "zorder": 4}
CORE_LINE: Style = {"color": RED, "lw": 1.4, "zorder": 4}
ENTERED: Style = {"color": ORANGE, "lw": 1.5, "zorder": 4}
LOWERED: Style = {"color": INK, "lw": 2.6, "zorder": 4}
KEPT: Style = {"color": GREY, "lw": 1.4, "ls": (0, (1, 1.5)), "zorder": 4}
ARROW: Style = {"color": INK, "lw": 1.8, "zorder": 4}
LEADER: Style = {"color": INK, "lw": 0.7, "zorder": 2.8}  # from a cluster to its number
LINK: Style = {"color": GREY, "lw": 0.8, "zorder": 1.5}


def for_crowd(style: Style, n: int) -> Style:
    """The same symbol, smaller the more points there are."""
    scale = min(1, max(0.3, (30 / max(n, 1)) ** 0.23))
    return style | {"ms": max(style["ms"] * scale, 2), "mew": style["mew"] * scale**0.8}
