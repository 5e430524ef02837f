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
    rf"[-(<>≤≥~≈]?=? ?(?:{_MONEY} ?)?{NUMERAL}(?:\s?(?i:{UNIT})|\s?{_MONEY}|\s[a-z/²³]+|\s+#.*)?\)?"
)
LATITUDE, LONGITUDE = {"lat", "latitude", "纬度"}, {"lon", "lng", "long", "longitude", "经度"}
# Words that mark a column as saying which row this is, or which group it is in.
IDENTIFIERS = {
    "id",
    "index",
    "idx",
    "name",
    "cluster",
    "unnamed",
    "rowid",
    "objectid",
    "序号",
    "编号",
}
CODES = {"no", "nr", "number", "row", "code", "zip", "zipcode", "postcode", "phone", "fid"}
CODES |= {"label", "labels", "class", "target", "category", "group"}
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


def words(heading: str) -> list[str]:
    """A heading in lower-case words, without its unit: 'pickupLat (°)' is ['pickup', 'lat']."""
    plain = re.sub(r"(?<=\S)\s*[(\[].*[)\]]\s*$", "", heading)
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def names_axes(headings: Iterable[str]) -> bool:
    """Whether x and y, or latitude and longitude, are among the headings."""
    found = {" ".join(words(heading)) for heading in headings}
    return {"x", "y"} <= found or bool(found & LATITUDE and found & LONGITUDE)


def is_identifier(column: Column) -> bool:
    """Whether a column's numbers name the rows or their groups, and measure nothing."""
    said = words(column.heading)
    if (
        not said
        or "id" in said
        or said[0] == "unnamed"
        or re.match(r"cluster( \d+)?$", " ".join(said))
    ):
        return True
    if len(said) == 1 and said[0] in IDENTIFIERS:
        return True
    # "no" may be nitric oxide, and "acid" ends in "id", so here the values must agree.
    values = [text for text in column.sample if not is_missing(text)]
    if not all(re.fullmatch(r"[-+]?\d+", text) for text in values):
        return False
    return said[-1] in CODES or (said[-1].endswith("id") and _counts_rows(values, least=2))


def _counts_rows(values: Sequence[str], least: int) -> bool:
    if len(values) < least or not values[0].isdecimal():
        return False
    return all(
        text.isdecimal() and int(text) == int(values[0]) + k for k, text in enumerate(values)
    )


def choose(columns: Sequence[Column], asked: Any, metric: str | None, from_file: bool) -> Choice:
    """The coordinates: the columns `asked` for; or else latitude and longitude; or else x, y and z;
    or else the measurements, of which a file may have at most two."""
    if asked is not None:
        return _on_globe(columns, _asked(columns, asked), metric)
    if pair := _latitude_and_longitude(columns):
        return _on_globe(columns, pair, metric)
    numeric = [k for k, column in enumerate(columns) if column.is_numeric]
    numeric = [k for k in numeric if not is_identifier(columns[k])]
    chosen = _called(columns, "x") + _called(columns, "y")
    if len(chosen) == 2 and metric == "haversine":
        raise ValueError('Say whether x or y is the latitude, as in columns=["y", "x"].')
    if len(chosen) == 2:
        chosen += _called(columns, "z")
    else:
        chosen = [k for k in numeric if words(columns[k].heading) != ["year"]]
        numbered = all(re.fullmatch(r"x\d+", columns[k].heading) for k in chosen)
        if not chosen or (from_file and len(chosen) > 2 and not numbered):
            raise ValueError(_request(columns, chosen or numeric))
        counters = [k for k in chosen if _counts_rows(columns[k].sample, least=10)]
        if counters and len(chosen) > 1:
            doubt = f"{columns[counters[0]].heading!r} is a coordinate, but only counts the rows."
            return Choice(chosen, metric, f"{doubt} {ASK}")
    # A file often holds more than its points. A DataFrame has usually been cut down to them.
    unused = [columns[k].heading for k in numeric if k not in chosen]
    if unused and (not from_file or len(chosen) == 1):
        return Choice(
            chosen, metric, f"Left out of the coordinates: {listing(unused, repr)}. {ASK}"
        )
    return Choice(chosen, metric)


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
    for wanted in asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]:
        name = str(wanted).strip()
        if isinstance(wanted, Integral) and int(wanted) in range(len(columns)):
            chosen.append(int(wanted))
        elif headings.count(name) == 1:
            chosen.append(headings.index(name))
        elif [heading.casefold() for heading in headings].count(name.casefold()) == 1:
            chosen.append([heading.casefold() for heading in headings].index(name.casefold()))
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

    def rest(names: set[str]) -> dict[int, list[str]]:
        said = {
            k: words(re.sub("(?i)l(at|ong)itude", r" \g<0> ", c.heading))
            for k, c in enumerate(columns)
        }
        return {
            k: [word for word in said[k] if word not in names and not re.fullmatch(UNIT, word)]
            for k in said
            if names & set(said[k]) and (columns[k].is_numeric or len(said[k]) == 1)
        }

    north, east = rest(LATITUDE), rest(LONGITUDE)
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
