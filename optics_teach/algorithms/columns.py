"""Which columns of a table are the coordinates: one set of rules for files and DataFrames."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from .formatting import listing

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "--", "?", "."}
NUMERAL = (
    r"[-+−]?(?:(?:\d{1,3}(?:[.,'’ \xa0\u202f]\d{3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
)
UNIT = r"[µμumck]?[mgsl]|deg(?:rees?)?|°[cfnsew]?|[%‰k]|in|ft|lbs?|min|h|px|years?"
_MONEY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|元)"
# A number with something attached, such as $5, <0.5 or 12 kg. It is a measurement all the same.
QUANTITY = re.compile(
    rf"[-(<>≤≥~≈]?=? ?(?:{_MONEY} ?)?(?:{NUMERAL}|[iI]nf)"
    rf"(?:\s?(?i:{UNIT})|\s?{_MONEY}|\s[a-z/²³]+|\s+#.*)?\)?"
)
LATITUDE = re.compile(r"latitude?|lat(?![a-z])|纬度")
LONGITUDE = re.compile(r"longitude?|(?:long?|lng)(?![a-z])|经度")
# These two are matched against a heading's words. The first says which row this is.
IDENTIFIER = re.compile(
    r"(.* )?id( .*)?|index|idx|rowid|objectid|name|cluster( \d+)?|unnamed.*|序号|编号"
)
CODE = re.compile(
    r"(.* )?(no|nr|number|row|code|zip|zipcode|postcode|phone|fid|labels?|class|target|category"
    r"|group)"
)
SAMPLE = 1_000  # rows that show what a column holds
ASK = "To choose for yourself, pass columns=."


class Column(NamedTuple):
    heading: str
    sample: Sequence[str]  # some of its cells, as text
    is_numeric: bool


class Choice(NamedTuple):
    positions: list[int]
    metric: str | None
    doubt: str = ""  # what the user may have wanted otherwise


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def looks_numeric(cells: Iterable[str]) -> bool:
    """Whether half of the different values are numbers. A hundred times "ND" counts once."""
    values = [text for text in set(cells) if not is_missing(text)]
    return 0 < len(values) <= 2 * sum(bool(QUANTITY.fullmatch(text)) for text in values)


def words(heading: str) -> str:
    """A heading in lower-case words, without its unit: 'pickupLat (°)' is 'pickup lat'."""
    without_unit = re.sub(r"(?<=\S)\s*[(\[].*[)\]]\s*$", "", heading)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_unit)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def names_axes(headings: Iterable[str]) -> bool:
    """Whether x and y, or latitude and longitude, are among the headings."""
    found = set(map(words, headings))
    on_globe = any(map(LATITUDE.fullmatch, found)) and any(map(LONGITUDE.fullmatch, found))
    return on_globe or {"x", "y"} <= found


def _role(column: Column) -> str:
    """One of "measurement", "identifier", "text", and "doubtful" (a year, or perhaps a code)."""
    said = words(column.heading)
    values = [text for text in column.sample if not is_missing(text)]
    whole = all(re.fullmatch(r"[-+]?\d+", text) for text in values)
    if column.heading in ("", "#") or IDENTIFIER.fullmatch(said):
        return "doubtful" if column.is_numeric and not whole and said != "name" else "identifier"
    if not column.is_numeric:
        return "text"
    # "no" may be nitric oxide, and "acid" ends in "id", so here the values must agree.
    if (CODE.fullmatch(said) or said.endswith("id")) and _counts_rows(values, least=2):
        return "identifier"
    return "doubtful" if said == "year" or (whole and CODE.fullmatch(said)) else "measurement"


def _counts_rows(values: Sequence[str], least: int) -> bool:
    if len(values) < least or not all(map(str.isdecimal, values)):
        return False
    return all(int(text) == int(values[0]) + k for k, text in enumerate(values))


def _has_figures(column: Column) -> bool:
    """Whether text may stand for numbers: 5'11", 10±2, a date, or formulas without results."""
    return all(is_missing(text) or re.match(r"\W*\d", text) for text in column.sample)


def choose(columns: Sequence[Column], asked: Any, metric: str | None, from_file: bool) -> Choice:
    """The coordinates: the columns `asked` for; or else latitude and longitude; or else x, y and z;
    or else the measurements, of which a file may have at most two."""
    if asked is not None:
        return _on_globe(columns, _asked(columns, asked), metric)
    roles = dict(enumerate(map(_role, columns)))
    axes = _latitude_and_longitude(columns) or _x_y_and_z(columns, metric)
    chosen = axes or [k for k in roles if roles[k] == "measurement"]
    numeric = [k for k in roles if roles[k] in ("measurement", "doubtful")]
    numbered = all(re.fullmatch(r"x\d+", columns[k].heading) for k in chosen)
    if not chosen or (from_file and len(chosen) > 2 and not axes and not numbered):
        raise ValueError(_request(columns, chosen or numeric))
    if len(chosen) == 1:  # so seldom meant that any other candidate deserves a word
        numeric += [k for k in roles if roles[k] == "text" and _has_figures(columns[k])]
    unused = [columns[k].heading for k in numeric if k not in chosen]
    counters = [columns[k].heading for k in chosen if _counts_rows(columns[k].sample, least=10)]
    doubts = []
    if counters and len(chosen) > 1 and not axes:
        doubts.append(f"{counters[0]!r} is a coordinate, but only counts the rows.")
    # A file often holds more than its points. A DataFrame has usually been cut down to them.
    if unused and (not from_file or len(chosen) == 1):
        doubts.append(f"Left out of the coordinates: {listing(unused, repr)}.")
    choice = _on_globe(columns, chosen, metric) if axes else Choice(chosen, metric)
    return choice._replace(doubt=" ".join([*doubts, ASK])) if doubts else choice


def _x_y_and_z(columns: Sequence[Column], metric: str | None) -> list[int]:
    plane = _called(columns, "x") + _called(columns, "y")
    if len(plane) == 2 and metric == "haversine":
        raise ValueError('Say whether x or y is the latitude, as in columns=["y", "x"].')
    return plane + _called(columns, "z") if len(plane) == 2 else []


def _request(columns: Sequence[Column], numeric: list[int]) -> str:
    if not numeric:
        known = listing([column.heading for column in columns], repr, 30)
        return f"None of the columns {known} holds a measurement. Choose with columns=."
    headings = [columns[k].heading for k in numeric]
    likely = sorted(numeric, key=lambda k: _counts_rows(columns[k].sample, least=3))[:2]
    return (
        f"Its numeric columns are {listing(headings, repr, 30)}. "
        f"Choose the coordinates, as in columns={[columns[k].heading for k in likely]}."
    )


def _called(columns: Sequence[Column], name: str) -> list[int]:
    """The one column with this name, whatever its case or unit, or none."""
    found = [k for k, column in enumerate(columns) if words(column.heading) == words(name)]
    if len(found) > 1:
        twins = listing([f"{columns[k].heading!r} (position {k})" for k in found])
        raise ValueError(f"The columns {twins} have the same meaning. Choose with columns=.")
    return found


def _asked(columns: Sequence[Column], asked: Any) -> list[int]:
    headings, chosen = [column.heading for column in columns], []
    folded = [heading.casefold() for heading in headings]
    for wanted in asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]:
        name = str(wanted).strip()
        if isinstance(wanted, Integral) and int(wanted) in range(len(columns)):
            chosen.append(int(wanted))
        elif headings.count(name) == 1:
            chosen.append(headings.index(name))
        elif folded.count(name.casefold()) == 1:
            chosen.append(folded.index(name.casefold()))
        elif found := _called(columns, name):
            chosen += found
        else:
            known = listing(headings, repr, 30)
            raise ValueError(f"It has no column {wanted!r}. Its columns are {known}.")
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError("columns must name at least one column, and each only once.")
    return chosen


def _latitude_and_longitude(columns: Sequence[Column]) -> list[int]:
    """The two columns whose headings differ only in those words, as pickup_lat and pickup_lon."""

    def other_words(axis: re.Pattern[str]) -> dict[int, list[str]]:
        found = {}
        for k, column in enumerate(columns):
            said = words(column.heading)
            if axis.fullmatch(said) or (axis.search(said) and column.is_numeric):
                rest = axis.sub(" ", said).split()
                found[k] = [word for word in rest if not re.fullmatch(f"{UNIT}|[nsew]", word)]
        return found

    north, east = other_words(LATITUDE), other_words(LONGITUDE)
    pairs = [[a, b] for a in north for b in east if a != b and north[a] == east[b]]
    pairs = [[a, b] for a, b in pairs if not north[a]] or pairs  # lat and lon, before their errors
    if len(pairs) > 1:
        raise ValueError(
            "It has more than one latitude and longitude. "
            f"Choose a pair, as in columns={[columns[k].heading for k in pairs[0]]}."
        )
    return pairs[0] if pairs else []


def _on_globe(columns: Sequence[Column], chosen: list[int], metric: str | None) -> Choice:
    """Latitude and longitude select the haversine metric, which takes them in that order."""
    if metric not in (None, "haversine"):
        return Choice(chosen, metric)
    pair = _latitude_and_longitude([columns[k] for k in chosen])
    if pair and len(chosen) > 2:
        raise ValueError(
            "Latitude and longitude are measured on the globe, where a third column has no place. "
            'Leave it out, or pass metric="euclidean".'
        )
    return Choice([chosen[k] for k in pair], "haversine") if pair else Choice(chosen, metric)


def names_in(columns: Iterable[Sequence[str]]) -> Sequence[str] | None:
    """The first of these columns of text in which every row has a value of its own."""
    return next((cells for cells in columns if all(cells) and len(set(cells)) == len(cells)), None)
