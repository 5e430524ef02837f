"""The one reader of answers: numbers, choices, points and clusters, as typed or pasted.

What cannot be read raises ValueError, with advice on how to write it. A `...` marks the part of
an answer that is still to come.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np

from ..algorithms.checks import is_number
from ..algorithms.formatting import coordinates, listing
from ..algorithms.points import Points

DASHES, QUOTES = "-–—−", "'\"`‘’“”"
UNDEFINED = {"∞", "inf", "infinity", "infinite", "undefined", "undef", "none", "n/a", *DASHES}
NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
LETTER = r"\(?\b([a-h])\)"  # the label of a part, as in "(a) 2, (b) 3"
DECIMAL = r"(-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)"


def is_blank(answer: Any) -> bool:
    """Whether nothing is filled in yet. pandas reads an empty cell as NaN."""
    if isinstance(answer, str):
        return answer.strip() in ("", "...", "…")
    if isinstance(answer, list | tuple | set):
        return bool(answer) and all(map(is_blank, answer))
    return answer is ... or (isinstance(answer, float) and math.isnan(answer))


def as_list(answer: Any) -> list[Any]:
    """The items of a list, a tuple, a set or an array. Anything else is a list of one."""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, str | Mapping | type) or not isinstance(answer, Iterable):
        return [answer]
    return list(answer)


def labelled(answer: Any, labels: Sequence[str], marker: str) -> list[Any] | None:
    """For each label, its value in a dict or in text such as "(a) 2, (c) 3"; or None if the answer
    has no labels. `marker` is the pattern of a label in text."""
    if isinstance(answer, Mapping):
        pairs = [(str(key).strip("() "), value) for key, value in answer.items()]
    elif isinstance(answer, str) and re.search(marker, answer, re.IGNORECASE):
        _, *pieces = re.split(marker, answer, flags=re.IGNORECASE)
        values = [re.sub(r"^\W*[:=→>]|^-(?=\s*\d)|\band\s*$", "", text) for text in pieces[1::2]]
        pairs = list(zip(pieces[::2], [text.strip(",; \t\r\n") for text in values], strict=True))
    else:
        return None
    found = {label.lower(): value for label, value in pairs}
    if len(found) < len(pairs) or found.keys() - set(map(str.lower, labels)):
        raise ValueError(f"Give one answer for each of {listing(labels, most=12)}.")
    return [found.get(label.lower(), ...) for label in labels]


# Numbers


def _plain(text: str) -> str:
    """The text in lower case, without the brackets, quotes and types that Python prints."""
    text = re.sub(r"\b(np|numpy|math)\.|\b(array|float\d*|int\d*)(?=\()", "", text.lower())
    text = re.sub(r"(?<=[\dd]) \((∞|√\d+)\)", "", text)  # "undefined (∞)" and "3.61 (√13)"
    text = text.replace("not defined", "undefined")
    return re.sub(rf"[()\[\]{{}}{QUOTES}]", " ", text).strip()


def read_number(answer: Any) -> float:
    """A number, or text such as "2,83", "√8", "5/6" or "√13 = 3.61". Undefined is inf."""
    if len(items := as_list(answer)) == 1:
        answer = items[0]
    if answer is None or is_number(answer):
        return math.inf if answer is None else float(answer)
    text = _plain(answer) if isinstance(answer, str) else ""
    text = re.split(r"[=≈~]|\babout |\bis ", text)[-1].replace(",", ".")
    text = re.sub(r"(points?|clusters?|leaves|seconds?|times)?\.?$", "", text).strip()
    if text in UNDEFINED:
        return math.inf
    if text in NUMERALS:
        return NUMERALS.index(text)
    text = re.sub(rf"^{DECIMAL}\s*(\*\*|\^)\s*0?\.5$", r"√\1", text.replace("−", "-"))
    with suppress(ValueError, ZeroDivisionError):
        if match := re.fullmatch(rf"{DECIMAL}(?:\s*/\s*{DECIMAL})?", text):
            return float(match[1]) / float(match[2] or 1)
        if match := re.fullmatch(rf"(?:{DECIMAL}\s*[*×]?\s*)?(?:√|sqrt)\s*{DECIMAL}", text):
            return float(match[1] or 1) * math.sqrt(float(match[2]))
    raise ValueError(f'{answer!r:.40} is not a number. Write it as 2.83, "√8" or "undefined".')


def number_list(answer: Any) -> list[Any]:
    """The items of a list of numbers, each still to be read."""
    if not isinstance(answer, str):
        return as_list(answer)
    heading = r"^(reachabilit|core.distance|k.distance|stabilit)\w*( list)?\s*[:=]?"
    text = re.sub(heading, "", _plain(answer))
    text = re.sub(r"(√|sqrt)\s+", r"\1", re.sub(r"\s*([=≈*/])\s*", r"\1", text))
    words = [word.strip(",") for word in re.split(r"\s|;|\||→|->|\band\b", text) if word.strip(",")]
    items: list[str] = []
    for word in words:
        is_decimal = len(words) > 1 and re.fullmatch(r"\d+,\d+", word)  # as in "inf 2,83 1"
        items += [word] if is_decimal else word.split(",")
    return items


def matches(given: float, right: float) -> bool:
    """Two decimals are enough, unless they are all 0; digits beyond them must be nearly right."""
    if math.inf in (given, right):
        return given == right
    error = abs(given - right)
    for decimals in range(2, 12):
        if given and given == round(given, decimals) and error <= 0.5000001 * 10**-decimals:
            return True
    return error <= min(0.005, 0.005 * right)


def nearly(given: float, right: float) -> str:
    """A reply for an answer that is the right one cut short, or else ""."""
    if not abs(given - right) <= 0.03 * right < math.inf:
        return ""
    shortened = (round(right, 1), math.floor(right * 10) / 10, math.floor(right * 100) / 100)
    return "Nearly. Round it to two decimals." if given in shortened else ""


# Choices

FILLER = r"\b(an?|the|points?|they|it|are|is|becomes?|stays?|only|just|density|i|we|you|one|of)\b"
SYNONYMS = {
    "yes": ["y", "true"],
    "no": ["n", "false"],
    "cannot tell": ["can't tell", "can not tell", "cannot say", "can't say", "it depends", "maybe"],
    "ordering": ["order"],
    "number": ["count"],
    "up": ["rises", "grows", "goes up"],
    "down": ["falls", "shrinks", "goes down"],
    "either": ["either way", "both"],
    "eps": ["ε", "epsilon"],
    "MinPts": ["min_pts"],
    "smaller eps": ["smaller ε"],
    "standardise": ["standardize"],
    "at least two": ["at least 2"],
    "same": ["unchanged"],
    "undefined": sorted(UNDEFINED),
    "directly reachable": ["direct", "directly"],
    "none": ["no", "neither", "nothing", "not connected", "not related", "unrelated", *DASHES],
}


def _key_words(text: str) -> str:
    """The words that matter, in the singular: "The border points." comes to "border"."""
    if text.strip() in tuple(DASHES):
        return "-"
    first_clause = re.split(
        r"[,;:.!(]| because |(?<=no|es) (?:they|it) ", text.lower().strip("( ")
    )[0]
    words = re.findall(r"[^\W_]+|∞", re.sub(FILLER, " ", first_clause))
    return " ".join(word.removesuffix("s") for word in words)


def read_choice(answer: Any, choices: Sequence[str]) -> str:
    """One of the choices. "No, G is not core" is "no", but "no, yes" is neither."""

    def meanings(text: str) -> list[str]:
        return [
            c for c in choices if _key_words(text) in map(_key_words, [c, *SYNONYMS.get(c, [])])
        ]

    text = ", ".join(str(item) for item in as_list(answer) if not isinstance(item, list))
    named = {choice for clause in text.split(",") for choice in meanings(clause)}
    if len(named) == 1 and meanings(text):
        return named.pop()
    *others, last = [f'"{choice}"' for choice in choices]
    raise ValueError(f"Answer with one of {', '.join(others)} or {last}.")


# Points


class Gap(IntEnum):
    """How far apart two names are set. In a list of clusters, the widest gaps end a cluster."""

    JOINED = 0
    SPACE = 1
    COMMA = 2
    LINE = 3
    BRACKET = 4


GAPS = {
    **dict.fromkeys([*DASHES, *">→⇒➔", "to"], Gap.JOINED),
    **dict.fromkeys([*",&+:=", "and", "then"], Gap.COMMA),
    **dict.fromkeys([*QUOTES, *".\n"], Gap.LINE),
    **dict.fromkeys("()[]{};|/", Gap.BRACKET),
    # Words that come with a list of points, from a person or from numpy.
    **dict.fromkeys(["none", "nothing", "empty", "only", "the", "is", "are"], Gap.SPACE),
    **dict.fromkeys(["point", "points", "core", "border", "noise", "ordering"], Gap.SPACE),
    **dict.fromkeys(["clusters", "valleys", "array", "np", "str_", "int64", "int32"], Gap.SPACE),
}
PLACE = r"\([-\d.\s]+(?:,[-\d.\s]+)*\)"
Words = tuple[str, ...]


def _words(text: str, places: bool) -> Words:
    """With `places`, coordinates are one word, and (3.0, 8.0) is the same as (3,8)."""
    pattern = r"\.\.\.|\d+\.\d+|\w+|\n|\S"
    found = re.findall(f"{PLACE}|{pattern}" if places else pattern, text)
    return tuple(re.sub(r" |\.0+(?=\s*[,)])", "", word) for word in found)


@lru_cache(maxsize=8)
def _spellings(names: Words, places: bool) -> dict[Words, int]:
    """The row for the words of each name; in lower case too, unless two names then look alike."""
    lower = [_words(name.lower(), places) for name in names]
    uses = Counter(lower)
    spellings = {words: row for row, words in enumerate(lower) if uses[words] == 1}
    return spellings | {_words(name, places): row for row, name in enumerate(names)}


def _without_asides(text: str, places: bool) -> str:
    """The text without what the course or numpy prints around the names of points."""
    if places:  # 3,8 does for (3, 8)
        text = re.sub(r"(?<![^\s;])(-?[\d.]+,-?[\d.]+)(?![^\s;])", r"(\1)", text)
    else:  # a statement prints "A (9, 4)"
        text = re.sub(rf"(?:(?<=[^\W\d]) |\xa0){PLACE}", "", text)
    text = re.sub(r"(?i)\bcluster\s*\d*\s*[:=]|,?\s*dtype=[^)]*", ";", text)
    return re.sub(r"(?i)^\W*no (\w+ )?(points?|clusters?|noise)\W*$", "", text)


def _scan(points: Points, text: str) -> Iterator[tuple[Gap, Any]]:
    """Each point in a text, with the gap before it: a row, or a word that is no point."""
    names = points.names or tuple(map(points.name, range(len(points))))
    places = any("(" in name for name in names)
    spellings = _spellings(names, places)
    longest = max(map(len, spellings))

    def row_named(*words: str) -> int | None:
        return spellings.get(words, spellings.get(tuple(map(str.lower, words))))

    def is_spelt(word: str) -> bool:
        """Whether each letter is a name, as in "ABC"."""
        return word.isalpha() and None not in map(row_named, word)

    words = _words(_without_asides(text, places), places)
    # Beside a word that means nothing here, "idea" is a word too, and not the points I, D, E, A.
    unknown = [w for w in words if w not in GAPS and row_named(w) is None and not is_spelt(w)]
    is_prose = any(word.islower() and len(word) > 1 for word in unknown)
    gaps: list[Gap] = []
    at = 0
    while at < len(words):
        word, gap = words[at], max(gaps, default=Gap.SPACE)
        sizes = [n for n in range(1, longest + 1) if row_named(*words[at : at + n]) is not None]
        size = max(sizes, default=1)
        if sizes:
            yield gap, row_named(*words[at : at + size])
        elif word.lower() in GAPS and not (is_spelt(word) and word.isupper() and word != "NONE"):
            gaps.append(GAPS[word.lower()])
            at += 1
            continue
        elif is_spelt(word) and not (is_prose and word.islower()):
            yield from zip([gap, *[Gap.JOINED] * len(word)], map(row_named, word), strict=False)
        elif word.isdecimal() and not any(map(str.isdecimal, names)):
            yield gap, int(word)
        else:
            yield gap, word
        at, gaps = at + size, []


def read_point(points: Points, answer: Any) -> int:
    """A row or a name. "b" does for "B", and (3, 8) or "3,8" for "(3, 8)"."""
    items = as_list(answer)
    if len(items) == 1:
        answer = items[0]
    elif items and all(map(is_number, items)):
        answer = coordinates(items)
    if isinstance(answer, str):
        with suppress(ValueError):
            return points.row(answer)
        for text in (answer, f"({answer.strip(' []')})"):
            found = [item for _, item in _scan(points, text)]
            if len(found) == 1 and isinstance(found[0], int):
                return points.row(found[0])
    return points.row(answer)


def point_list(points: Points, answer: Any) -> list[Any]:
    """The items of a list of points, each still to be read, as far as the first `...`."""
    items, names = [], set(points.names or ())
    for item in [] if answer is None else as_list(answer):
        is_text = isinstance(item, str) and item not in names
        items += [found for _, found in _scan(points, item)] if is_text else [item]
    return items[: next((k for k, item in enumerate(items) if is_blank(item)), None)]


def one_point_each(points: Points, arguments: Sequence[Any]) -> bool:
    """Whether several arguments are one list of points, as in check("A", "C", "B")."""
    if len(arguments) < 2 or not all(isinstance(x, str | Integral) for x in arguments):
        return False
    try:
        return len({read_point(points, argument) for argument in arguments}) > 1
    except ValueError:
        return False


def read_points(points: Points, answer: Any) -> set[int]:
    return {read_point(points, item) for item in point_list(points, answer)}


def read_groups(points: Points, answer: Any) -> list[set[int]]:
    """Clusters, from a list of them, from labels by row, or from text such as "A B; C D"."""
    items = as_list(answer)
    if len(items) == 1 and isinstance(items[0], str) and re.fullmatch(r"[-\d\s,\[\]]+", items[0]):
        labels: list[Any] = [int(label) for label in re.findall(r"(?<!\d)-?\d+", items[0])]
    else:
        labels = items
    are_whole = all(isinstance(label, Integral) for label in labels)
    if are_whole and len(labels) == len(points) and _are_labels(labels):
        return [{row for row, x in enumerate(labels) if x == k} for k in set(labels) - {-1}]
    if isinstance(answer, str):
        items = _split_groups(points, answer)
    elif are_whole:
        items = [items]
    return [group for item in items if (group := read_points(points, item))]


def _are_labels(numbers: list[int]) -> bool:
    """Labels by row run from 0 with none missing, and unlike rows they repeat or hold a −1."""
    clusters = set(numbers) - {-1}
    return clusters == set(range(len(clusters))) and len(clusters) < len(numbers)


def _split_groups(points: Points, text: str) -> list[list[Any]]:
    """Split at the widest gaps. If all gaps are alike, as in "A, B, C", it is one cluster."""
    text = re.sub(r"(?im)\bnoise\s*[:=][^;\n]*", "", text)
    found = list(_scan(points, text))
    if len(found) > 2 and re.search(r"\band \w\W*$", text):  # "A B and C" is one cluster too
        found[-1] = (min(gap for gap, _ in found[1:]), found[-1][1])
    gaps = {gap for gap, _ in found[1:]}
    widest = max(gaps) if len(gaps) > 1 else Gap.BRACKET
    groups: list[list[Any]] = [[]]
    for gap, item in found:
        if gap >= widest:
            groups.append([])
        groups[-1].append(item)
    return groups


def rows_for_names(points: Points, answer: Any) -> str:
    """A warning if an answer's integers, which are rows, could be meant as names; or else ""."""
    items = [item for part in as_list(answer) for item in as_list(part)]
    names = set(points.names or ())
    if not all(isinstance(item, Integral) and str(item) in names for item in items):
        return ""
    if all(points.row(str(item)) == item for item in items):
        return ""
    meant = " ".join(map(str, items[:6])) + (" …" if len(items) > 6 else "")
    return (
        f'Integers are rows, counted from 0: row 0 is the point named "{points.name(0)}". '
        f'To give names, put them in quotes, as in "{meant}".'
    )
