from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import optics_teach as ot
from tests.support import blobs

VALUES = [[1.5, -2], [30.25, 4], [-5, 6.125]]
NAMES = ("Zürich", "São Paulo", "Köln")
CLEAN = "name,x,y\nZürich,1.5,-2\nSão Paulo,30.25,4\nKöln,-5,6.125\n"
FRAME = pd.read_csv(StringIO(CLEAN))


NAMED = {
    "clean": CLEAN,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": 'name,x,y\nZürich,"1,5",-2\nSão Paulo,"30,25",4\nKöln,-5,"6,125"',
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Survey of 2024, part 2\n\n" + CLEAN,
    "padded title": "Survey,,\nSample size,three,\n" + CLEAN,
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# made by hand\n" + CLEAN + "# the end\n",
    "spaces and case": CLEAN.replace("name,x,y", " Name , X , Y ").replace(",", ", "),
    "units": CLEAN.replace("x,y", "x (m),y [m]"),
    "a row of units": CLEAN.replace("x,y", "x,y\n,m,m"),
    "other comments": CLEAN.replace("-2\n", "-2 # first\n#second group\n  # more\n"),
    "many comments": "# a note\n" * 300 + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "typographic minus": CLEAN.replace("-", "−"),
    "pandas index": FRAME.to_csv(),
    "names as the index": FRAME.set_index("name").rename_axis(None).to_csv(),
    "R write.csv": '"","name","x","y"\n"1","Zürich",1.5,-2\n"2","São '
    'Paulo",30.25,4\n"3","Köln",-5,6.125',
    "R write.table": '"x" "y"\n"Zürich" 1.5 -2\n"São Paulo" 30.25 4\n"Köln" -5 6.125\n',
    "aligned": "name        x       y\nZürich      1.5    -2\nSão Paulo  30.25    4\nKöln       "
    "-5      "
    " 6.125",
    "no header": CLEAN.split("\n", 1)[1],
    "other columns": FRAME.assign(year=2020, size=[1, 2, 3], kind="a").to_csv(index=False),
    "id and year": FRAME.rename(columns={"x": "a", "y": "b"})
    .assign(ID=[7, 8, 9], Year=1999)
    .to_csv(),
}


@pytest.mark.parametrize("form", NAMED)
def test_a_file_as_people_save_it(load, form):
    points = load(NAMED[form])
    assert (np.asarray(points).tolist(), points.names, points.metric) == (
        VALUES,
        NAMES,
        "euclidean",
    )


def test_gbk_and_an_explicit_encoding(load):
    text = "城市,x,y\n北京,1,2\n上海,3,4\n广州,5,6\n"
    assert load(text.encode("gbk")).names == ("北京", "上海", "广州")
    assert load("n,x\nМир,1\n".encode("koi8_r"), encoding="koi8_r").names == ("Мир",)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"header": "x y"},
        {"header": "made in 2024\nx y", "footer": "end"},
        {"fmt": "%10.4f"},
        {"delimiter": ",", "header": "a,b"},
    ],
)
def test_what_numpy_writes(tmp_path, options):
    np.savetxt(tmp_path / "a.txt", VALUES, **options)
    assert np.asarray(ot.load_points(tmp_path / "a.txt")).tolist() == VALUES


@pytest.mark.parametrize(
    "options", [{"index": False}, {"startrow": 2, "startcol": 1}, {"index": False, "header": False}]
)
def test_xlsx(tmp_path, options):
    FRAME.to_excel(tmp_path / "a.xlsx", **options)
    points = ot.load_points(tmp_path / "a.xlsx")
    assert (np.asarray(points).tolist(), points.names) == (VALUES, NAMES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\n2.5\n", [[1], [2.5]]),
        ("1,2\n", [[1, 2]]),
        ("A: 1,2\nB: 3,4\n", [[1, 2], [3, 4]]),
        ("(1, 2),\n(3, 4)\n", [[1, 2], [3, 4]]),
        ("A (1, 2)\nB (3, 4)\n", [[1, 2], [3, 4]]),
        ("Results for week 3\nx y\n1 2\n3 4\n", [[1, 2], [3, 4]]),
        ("0,1\n1,1\n2,3\n5,4\n", [[0, 1], [1, 1], [2, 3], [5, 4]]),
        ("x\n1,5\n2\n3\n4,25\n", [[1.5], [2], [3], [4.25]]),
        ("1,5 2,5\n3,5 4\n", [[1.5, 2.5], [3.5, 4]]),
        ("1,5;2,5\n3,5;4\n", [[1.5, 2.5], [3.5, 4]]),
        ("x;y\n1.234,5;2\n1.000;3\n", [[1234.5, 2], [1000, 3]]),
        ('x,y\n"1,234.5",2\n"1,000",3\n', [[1234.5, 2], [1000, 3]]),
        (",0,1\n0,1.5,2\n1,3,4\n", [[1.5, 2], [3, 4]]),
        ("land,2019,2020\nA,1,2\nB,3,4\n", [[1, 2], [3, 4]]),
        ("z,y,x,w\n1,2,3,4\n", [[3, 2, 1]]),
        ("Site 12\t1\t2\nSite 13\t3\t4\n", [[1, 2], [3, 4]]),
        ('"a","b"\n"1",1.5,2\n"2",3,4\n', [[1.5, 2], [3, 4]]),
        ("depth,2020\n1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("lat,lon,2020,lines\n1,2,3,100;200;300\n3,4,5,101;200;300\n", [[1, 2], [3, 4]]),
        ("Flat 1234 A,1,2\nFlat 5678 B,3,4\n", [[1, 2], [3, 4]]),
    ],
)
def test_small_forms(load, text, expected):
    assert np.asarray(load(text)).tolist() == expected


def test_latitude_and_longitude(load):
    text = "LNG,depth,Lat\n10,1,60\n20,2,50\n"
    for points in (load(text), load(text, ["lng", "lat"])):
        assert (np.asarray(points).tolist(), points.metric) == ([[60, 10], [50, 20]], "haversine")
    assert "(Lat; LNG), haversine" in repr(points)
    assert load(text, metric="euclidean").metric == "euclidean"
    assert np.asarray(load(text, [1, "lat"])).tolist() == [[1, 60], [2, 50]]


def test_rows_with_a_missing_coordinate_keep_their_place(load, tmp_path):
    text = "n,x,y,code\nA,1,2,007\nB,,3,008\n\nNA,4,5,009\nD,6,n/a,010\n"
    with pytest.warns(UserWarning, match="2 rows with a missing coordinate: lines 3 and 6"):
        points = load(text)
    assert (points.names, points.lines.tolist()) == (("A", "NA"), [2, 5])
    ot.save_points(points, tmp_path / "out.csv", [1, -1])
    written = pd.read_csv(tmp_path / "out.csv", dtype=str, na_filter=False)
    assert written["cluster"].tolist() == ["1", "", "-1", ""]
    assert written["code"].tolist() == ["007", "008", "009", "010"]


def test_a_row_of_totals_is_not_a_point(load):
    with pytest.warns(UserWarning, match="of totals: line 5"):
        assert load(CLEAN + "Total,26.75,8.125\n").names == NAMES


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("a,b\nc,d\n", {}, "no column of numbers"),
        ("a,b,c\n1,2,3\n", {}, r"'a', 'b' and 'c'.*columns="),
        ("id,year\n1,2020\n2,2021\n", {}, "columns="),
        (CLEAN, {"columns": ["x", "w"]}, "no column 'w'.*'name', 'x' and 'y'"),
        (CLEAN, {"columns": ["name"]}, "Line 2 has 'Zürich'"),
        (CLEAN, {"encoding": "ascii"}, "encoding='ascii'"),
        (CLEAN, {"name": "a.xlsx"}, "not a whole .xlsx"),
        ("x,y\n1,2\n3,4o\n5,6\n", {}, "Line 3 has '4o'"),
        ("x\ty\n1,234\t5\n", {}, "'1,234', whose comma could be decimal"),
        ("x;y\n1,5;2\n3.5;4\n", {}, "decimal comma.*decimal point"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", {}, "Line 2 has 4 cells for 2 columns"),
        ("x\n1,5\n2,25\n", {}, "one coordinate or two"),
        ("0,1\n1.5,2.5\n3.5,4.5\n5.5,6.5\n", {}, "a point or the header"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", {}, "Line 3 has 2 cells for 3 columns"),
        ("name,x,y\nA,tbd,tbd\nB,1,2\nC,3,4\n", {}, "Line 2 has 'tbd'"),
        ("n,a,b\nA,#VALUE!,#REF!\nB,1,2\nC,3,4\n", {}, "Line 2 has '#VALUE!'"),
        ("x,y\n1,2\n3,4\nl.5,\n", {}, "Line 4 has 'l.5'"),
        ("A 1,2\nB 3,4\n", {}, "one coordinate or two"),
        ("1,2;\n3,4;\n", {}, "one coordinate or two"),
        ("0,1\n55,60\n71,80\n92,53\n", {}, "a point or the header"),
        ('x,y\n"1,234","5,678"\n', {}, "'1,234', whose comma could be decimal"),
        ("A 1.5,2.5\nB 3.5,4\n", {}, "one coordinate or two"),
        ("x,y\n1,2\n1_000,4\n", {}, "Line 3 has '1_000'"),
        ("x,y\n(5),(6)\n1,2\n3,4\n", {}, r"Line 2 has '\(5\)'"),
        ("x,x,y\n1,2,3\n", {}, "same meaning"),
        ("lat,lon\n\n120,30\n", {}, "Line 3 .*swapped"),
        pytest.param("1,2\n" * 200_001, {}, "200,000", id="just too long"),
        pytest.param("1,2\n" * 900_000, {}, "200,000", id="far too long"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(load, content, options, message):
    with pytest.raises(ValueError, match=message):
        load(content, **options)


def test_a_missing_file_and_a_huge_one(tmp_path):
    with pytest.raises(ValueError, match="does not exist"):
        ot.load_points(tmp_path / "a.csv")
    with open(tmp_path / "a.csv", "wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(ValueError, match="100 MB"):
        ot.load_points(tmp_path / "a.csv")


ODD_NAMES = [
    "=1+1",
    "'=x",
    "@a",
    "-x",
    "<b>x</b>",
    r"$\frac$",
    'a,"b";c',
    "#3",
    "NA",
    "7",
    "北京",
    "x",
    "Total",
]


@pytest.mark.filterwarnings("ignore:Line .* is named like a total, but stays a point")
@given(
    st.lists(st.sampled_from(ODD_NAMES), min_size=1, unique=True), st.integers(1, 3), st.booleans()
)
def test_saved_points_load_back_equal(tmp_path_factory, names, dimensions, named):
    points = ot.Points(blobs(len(names), dimensions), names if named else None)
    file = ot.save_points(points, tmp_path_factory.mktemp("saved") / "a.csv")
    assert ot.load_points(file) == points
    cells = pd.read_csv(file, dtype=str, na_filter=False).get("name", [])
    assert not any(cell.startswith(("=", "@", "-")) for cell in cells)


def test_saving_never_overwrites_unasked(tmp_path):
    file = ot.save_points([1], tmp_path / "a.csv")
    with pytest.raises(ValueError, match="already exists"):
        ot.save_points([2], file)
    assert ot.load_points(file) == ot.Points([1])
    assert ot.load_points(ot.save_points([2], file, overwrite=True)) == ot.Points([2])


@pytest.mark.parametrize("units", ["°C,hPa", "mm,Hz", "V,s", "cm,count"])
def test_a_row_with_some_unknown_units_is_left_out_and_named(load, units):
    with pytest.warns(UserWarning, match="line 2"):
        points = load(f"a,b\n{units}\n170,60\n180,80\n")
    assert points.columns == ("a", "b") and len(points) == 2


def test_a_row_of_units_is_not_the_header(load):
    assert load("height,weight\ncm,kg\n170,60\n180,80\n").columns == ("height", "weight")


@pytest.mark.parametrize("header", ["lat, lon", "lat,lon", "lat lon\ndeg deg"])
def test_numpy_headers_select_the_globe(tmp_path, header):
    np.savetxt(tmp_path / "a.txt", VALUES, header=header)
    assert ot.load_points(tmp_path / "a.txt") == ot.Points(VALUES, metric="haversine")


def test_short_utf8_files(load):
    assert load("name,x,y\nα,0,2\nβ,1,2").names == ("α", "β")


def test_labels_are_written_beside_the_users_own_text(load, tmp_path):
    points = load("x;y;price;version\n1,5;2;1.200;1.10\n3;4,5;950;1.1\n")
    written = ot.save_points(points, tmp_path / "out.csv", [0, -1]).read_text("utf-8-sig")
    assert written == "x;y;price;version;cluster\n1,5;2;1.200;1.10;0\n3;4,5;950;1.1;-1\n"
    assert points.table["price"].tolist() == [1200, 950]


@pytest.mark.parametrize("columns", ["year v", "x y t", "y x", "lon lat", "1 2", "a b c", "a b"])
def test_any_headings_load_back_equal(tmp_path, columns):
    frame = pd.DataFrame(blobs(4, len(columns.split())), columns=columns.split())
    points = ot.Points(frame, metric="euclidean", columns=columns.split())
    assert ot.load_points(ot.save_points(points, tmp_path / "a.csv", [0] * 4)) == points


@pytest.mark.parametrize("columns", [["a", "a"], ["400", "500", "600", "700"]])
def test_headings_that_would_read_as_data_are_not_saved(tmp_path, columns):
    frame = pd.DataFrame(blobs(4, len(columns)), columns=columns)
    points = ot.Points(frame)
    assert ot.load_points(ot.save_points(points, tmp_path / "a.csv")) == points


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    assert ot.save_points([1], tmp_path / "a.csv", overwrite=True).stat().st_mode & 0o077 == 0
