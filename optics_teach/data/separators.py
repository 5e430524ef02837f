"""How a text file is laid out: what separates its cells, and which lines are comments."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from .headings import likeliest_header
from .numerals import is_numeral

SPACES, WIDE_SPACES = r"\s+", r"\s{2,}"


def uncommented(text: str, separator: str) -> str:
    """Blank the # comments. One of those on top may be the header, as numpy writes it."""
    if "#" not in text:
        return text
    spaced = separator in (SPACES, WIDE_SPACES)
    # In a CSV file, "#3,1,2" is a point called #3.
    rest = r".*" if spaced else rf"(?:[ #].*|[^{separator}\n]*)"
    remark = r".*" if spaced else rf"[^{separator}\n]*"
    plain = re.sub(rf"(?m)^[ \t]*#{rest}$|(?<=\d)[ \t]+#[ \t]{remark}$", "", text)
    body = plain.lstrip()
    above = text.split("\n", plain.count("\n", 0, len(plain) - len(body)))[:-1]
    first = next(split(body.split("\n", 1)[:1], separator))
    heads = {}
    for index, line in enumerate(above):
        names = re.split(r" *[,;\t] *" if re.search(r"[,;\t]", line) else " +", line.strip(" #"))
        if len(names) == len(first) and all(names) and not any(map(is_numeral, names)):
            heads[index] = names
    if not heads or not any(map(is_numeral, first)):
        return plain
    index = list(heads)[likeliest_header(list(heads.values()))]
    header = ("  " if spaced else separator).join(f'"{name}"' for name in heads[index])
    return "\n" * index + header + "\n" * (len(above) - index) + body


def split(lines: list[str], separator: str) -> Iterator[list[str]]:
    def cells(line: str) -> list[str]:
        if separator == WIDE_SPACES:
            return re.split(WIDE_SPACES, line.strip())
        if separator == SPACES:
            return re.findall(r'"[^"]*"|\S+', line)
        found = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
        return [cell.strip() for cell in found]

    return map(cells, lines)


def find_separator(lines: list[str]) -> str:
    """The one that gives the most numbers in rows of one length.

    A tab, a semicolon or a bar is rarely there for any other reason, so it wins if it works.
    """
    head, *rest = map(str.strip, lines)
    if head.isalpha() and all(map(is_numeral, rest)) and not all("," in line for line in rest):
        return SPACES  # one column, in which any comma is a decimal one

    def score(separator: str) -> tuple[int, int]:
        rows = [row for row in split(lines, separator) if any(map(is_numeral, row))]
        widths = Counter(map(len, rows)).most_common(1)
        cells = [cell for row in rows if len(row) == widths[0][0] for cell in row]
        # A cell such as "A,1,2" or "5 2" shows that the real separator is another.
        unsplit = sum(
            bool(re.search(r"[;,][-+]?[\d.]+$|^\d+\s+[-+]?\d+$", cell)) and not is_numeral(cell)
            for cell in cells
        )
        numbers = sum(map(is_numeral, cells)) - unsplit
        if separator in "\t;|":
            regular = sum(map(bool, cells)) > len(rows) and 2 * widths[0][1] >= len(lines) - 10
            return int(regular and numbers > 0 and widths[0][1] >= 0.8 * len(rows)), numbers
        return 0, numbers

    return max([",", SPACES, WIDE_SPACES, "\t", ";", "|"], key=score)
