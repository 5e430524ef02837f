"""What the text above a column means."""

import re

LATITUDE, LONGITUDE = {"lat", "latitude"}, {"lon", "lng", "long", "longitude"}
AXES = {"x", "y"} | LATITUDE | LONGITUDE
UNIT = re.compile(r"[µumck]?[mgsl]|deg(rees?)?|°[cfnew]?|%|in|ft|lbs?|min|h|px|years?|[-–]?")


def bare(name: str) -> str:
    """A column's name without case, surrounding spaces or unit: ' Lat (°)' is 'lat'."""
    return re.sub(r"\s*[(\[].*[)\]]$", "", name.strip()).lower()


def is_units(row: list[str]) -> bool:
    return all(UNIT.fullmatch(bare(cell)) for cell in row)


def likeliest_header(rows: list[list[str]]) -> int:
    """Which of these rows of text, all above the numbers, names the columns."""

    def rank(index: int) -> tuple[bool, bool, int]:
        names = [cell for cell in rows[index] if cell]
        # A row such as "A, #VALUE!, #VALUE!" is data that went wrong.
        sound = len(set(names)) == len(names) and not any(re.match(r"#\w", cell) for cell in names)
        return bool(AXES & set(map(bare, names))), sound and not is_units(names), index

    return max(range(len(rows)), key=rank)
