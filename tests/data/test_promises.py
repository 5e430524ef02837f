"""A well-formed table is taken as it stands, and no line or column is lost without a word."""

import csv
import gzip
import io
import subprocess
import sys
import tracemalloc
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import optics_teach as ot


def rows(header, row, n=6):
    return "\n".join([header, *(row.format(k=k, odd=2 * k + 1) for k in range(n))]) + "\n"


def saved(points, tmp_path, **options):
    file = ot.save_points(points, tmp_path / "out.csv", [0] * len(points), overwrite=True)
    with open(file, encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text, **options))


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("phone", "01 42 68 53 10"),
        ("phone", "+33 1 42 68 53 10"),
        ("lines", "1;10;20"),
        ("lines", "1|10|20\t30"),
        ("address", '"Calle 3 # 5-20"'),
        ("address", "Calle 3 # 5-20"),
        ("# of visits", "3"),
        ("400", "7"),
        ("note", "  padded "),
        ("shape", "x" * 200_000),
    ],
    ids=lambda text: text[:20],
)
def test_other_columns_change_nothing_and_come_back_whole(load, tmp_path, heading, cell):
    points = load(rows(f"name,lat,lon,{heading}", "Cafe{k},48.8{k},2.30," + cell))
    assert np.asarray(points).tolist() == [[float(f"48.8{k}"), 2.3] for k in range(6)]
    assert saved(points, tmp_path)[:2] == [
        ["name", "lat", "lon", heading, "cluster"],
        ["Cafe0", "48.80", "2.30", cell.strip('"'), "0"],
    ]


def test_a_hash_is_not_always_a_comment(load):
    assert load("name,x,y\n# 1,1,2\n# 2,3,4\n").names == ("# 1", "# 2")
    assert load("# of visits,spent\n1,2\n3,4\n").columns == ("# of visits", "spent")


def test_a_header_may_be_mostly_numbers(load):
    assert load("x,y,2,3,4\n1.5,2,7,7,7\n").columns == ("x", "y")


def test_a_repeated_header_loses_no_row(load):
    assert load("x,y\n1,2\n3,4\nx,y\n5,6\n7,8\n").lines.tolist() == [2, 3, 5, 6]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Survey,,\nSample size,3,\nname,x,y\nA,1,2\nB,3,4\n", "above the header: line 2"),
        ("x,y\n1,2\n# 5,6\n3,4\n", "missing coordinate: line 3"),
        ("x,y\n1,2\n#NV,#NV\n3,4\n", "missing coordinate: line 3"),
        ("x,y\n1,2\n3,4\nSource: the census\n", "of text: line 4"),
        ("n,x,y\nA,1,2\nB;5;6\nC,3,4\n", "of text: line 3"),
        ("Survey, part 2\nheight,weight\n1,2\n3,4\n", "above the header: line 1"),
        ("Made,today\nOwner,me\n\na,b\n1,2\n3,4\n", "above the header: lines 1 and 2"),
        ("x,y\n1,2\nnot measured,\n3,4\n", "of text: line 3"),
        ("n,x,y\nA,1,2\nB,3,4\nSum,4,6\nAverage,2,3\n", "of totals: lines 4 and 5"),
        ("n,x,y\nA,1,2\nB,3,4\n\nMin,1,2\nMax,3,4\nTotal,4,\n", "of totals: lines 5, 6 and 7"),
    ],
)
def test_a_line_that_is_no_point_is_named(load, text, warning):
    with pytest.warns(UserWarning, match=warning):
        assert np.asarray(load(text)).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("name", ["Max", "Total"])
def test_a_total_that_does_not_add_up_stays_a_point_with_a_warning(load, name):
    with pytest.warns(UserWarning, match="Line 4 is named like a total"):
        assert load(f"n,x,y\nAda,1,2\nBob,3,4\n{name},9,1\n").names == ("Ada", "Bob", name)


def test_a_word_that_recurs_labels_no_total(load):
    assert len(load("x,y,rating\n1,2,average\n3,4,good\n2,3,average\n")) == 3


@pytest.mark.parametrize("below", ["S1,0.1,0.2\nS2,0.3,0.5", "S1,12,20\nS2,30,51\nS3,4,4"])
def test_numbers_that_could_be_headings_are_not_taken_quietly(load, below):
    with pytest.warns(UserWarning, match="Line 1 could be a point or the header"):
        load(f"sample,450,550\n{below}\n")


def test_the_encoding_of_a_tiny_file_can_be_named(load):
    content = "T (°C),p\n1,2\n3,4\n".encode("cp1252")
    assert load(content, encoding="cp1252").columns == ("T (°C)", "p")


def npy():
    np.save(buffer := io.BytesIO(), np.eye(3))
    return buffer.getvalue()


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("site,lead,zinc\nS1,<0.5,ND\nS2,1,2\nS3,3,4\n", "Line 2 has '<0.5'"),
        ("site,lead,zinc\nS1,BDL,ND\nS2,1,2\nS3,3,4\n", "Line 2 has 'BDL'"),
        ("A,ND,ND\nB,1,2\nC,3,4\n", "Line 1 has 'ND'"),
        ("S,1,2,100;200;300\nT,3,4,101;200;300\n", "split in more than one way"),
        ("Title\n1 2\n3 4\n", "Line 2 has 2 cells for 1 column"),
        ("site,lead,zinc\nS1,1,5\n" + "S2,2,ND\n" * 9, "Line 3 has 'ND'"),
        ('name,x,y\n"5 pipe,1,2\nB,3,4\n6" pipe,5,6\nD,7,8\n', "Line 2 opens a quote"),
        ('name,x,y\n"5 pipe,1,2\nB,3,4\n6",5,6\nD,7,8\n', "Line 2 opens a quote"),
        ('x,y,name\n0,0,A\n1,2,"5 pipe\n3,4,B\n5,6,C\n', "Line 3 opens a quote"),
        (rows("age,income", '3{odd},"$5{k},000"'), r"Line 2 has '\$50,000' in the column 'income'"),
        (rows("age,share", "3{odd},{k}%"), "Line 2 has '0%'"),
        (rows("age,weight", "3{odd},7{k} kg"), "Line 2 has '70 kg'"),
        (rows("CustomerID,Age,Income,Score", "{k},{odd},1{odd},2{odd}"), r"\['Age', 'Income'\]"),
        (rows("from_lat,from_lon,to_lat,to_lon", "1,2,3,4"), r"\['from_lat', 'from_lon'\]"),
        ('{"x": 1, "y": 2}\n{"x": 3, "y": 4}\n', "JSON Lines"),
        ('[\n  {"x": 1, "y": 2}\n]', "JSON"),
        (str(np.eye(3)), "printed array"),
        (str(np.arange(3.0)), "printed array"),
        (repr(np.eye(3)), "printed array"),
        (npy(), r"\.npy"),
        (zipped(a="1,2"), "zip archive"),
        (gzip.compress(b"1,2"), "gzip"),
        ("Our pupils\nheight\n1\n2\n", "Line 2 .* is the header, put an empty line above it"),
        ('<?xml version="1.0"?>\n<gpx><wpt lat="1" lon="2"/></gpx>', "GPX"),
        ("@relation a\n@attribute x real\n@data\n{0 1}\n", "sparse ARFF"),
    ],
    ids=lambda value: repr(value[:4] if isinstance(value, bytes) else value)[:30],  # no timestamps
)
def test_a_refusal_names_the_true_cause(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


def test_a_url_and_an_endless_name_are_refused(tmp_path):
    with pytest.raises(ValueError, match="is a URL"):
        ot.load_points("https://localhost/points.csv")
    with pytest.raises(ValueError, match="too long"):
        ot.save_points([1], tmp_path / f"{'a' * 300}.csv")


@pytest.mark.parametrize("heading", ["CustomerID", "customer_id", "customerid", "No.", "Row", "#"])
def test_an_id_is_no_coordinate(load, heading):
    assert load(rows(f"{heading},Gender,Income", "{k},F,{odd}")).columns == ("Income",)


@pytest.mark.parametrize("heading", ["acid", "NO", "humid"])
def test_a_measurement_is_no_id(load, heading):
    assert load(rows(f"{heading},b", "{k}.5,{odd}")).columns == (heading, "b")


def test_a_doubtful_choice_of_columns_is_not_quiet(load):
    with pytest.warns(UserWarning, match="'customer' is a coordinate, but only counts.*columns="):
        load(rows("customer,income", "{k},{odd}", 12))
    with pytest.warns(UserWarning, match="Left out of the coordinates: 'year'.*columns="):
        load(rows("year,rain", "200{k},{odd}"))
    with pytest.raises(ValueError, match="'a', 'b' and 'late'"):
        load(rows("a,b,late", "1,{odd},", 1_500) + "1,2,3\n")


@pytest.mark.parametrize(
    "header",
    [
        "decimalLongitude,decimalLatitude",
        "pickup_longitude,pickup_latitude",
        "decimallongitude,decimallatitude",
        "lon_deg,Lat [°N]",
        "经度,纬度",
    ],
)
def test_other_spellings_of_latitude_and_longitude(load, header):
    points = load(f"{header}\n10.75,59.91\n18.07,59.33\n")
    assert round(points.distance(0, 1)) == 416


def test_a_long_jump_is_no_longitude(load):
    assert load("lat_pulldown,long_jump\n50,6.1\n").metric == "euclidean"


@pytest.mark.parametrize("dash", ["-", "'-"])  # the first edition saved it with an apostrophe
def test_a_dash_for_a_missing_value_is_saved_and_loads_again(load, tmp_path, dash):
    with pytest.warns(UserWarning, match="line 3"):
        points = load(f"x,y\n1,2\n{dash},3\n4,5\n")
    assert saved(points, tmp_path)[2] == [dash, "3", ""]
    with pytest.warns(UserWarning, match="line 3"):
        assert ot.load_points(tmp_path / "out.csv") == points


def test_arff(load, tmp_path):
    text = (
        "% a benchmark, 2 classes\n@RELATION jain\n\n@ATTRIBUTE a REAL\n@attribute 'b c' numeric\n"
        "@ATTRIBUTE kind {1,2}\n@attribute note string\n\n@DATA\n% rows\n"
        "0.85,17.45,2,'one, two'\n0.75, 15.6, 1, three\n"
    )
    points = load(text, name="jain.arff")
    assert np.asarray(points).tolist() == [[0.85, 17.45], [0.75, 15.6]]
    assert (points.columns, points.names) == (("a", "b c"), ("one, two", "three"))
    assert points.lines.tolist() == [11, 12]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for cells in table:
            sheet.append([cell[0] if isinstance(cell, tuple) else cell for cell in cells])
            for cell, given_cell in zip(sheet[sheet.max_row], cells, strict=False):
                if isinstance(given_cell, tuple):
                    cell.number_format = given_cell[1]
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


TABLE, OTHER = [["x", "y"], [1, 2], [3, 4]], [["x", "y"], [5, 6], [7, 8]]


def test_a_stored_number_is_never_parsed_again(load, tmp_path):
    points = load(workbook(a=[["x", "y"], [1.234, 2.125], ["1,5", 3]]), name="a.xlsx")
    assert np.asarray(points).tolist() == [[1.234, 2.125], [1.5, 3]]
    saved(points, tmp_path)
    assert ot.load_points(tmp_path / "out.csv") == points


@pytest.mark.parametrize(
    "first", [{"hidden": OTHER}, {"empty": []}, {"cover": [["Survey"], ["Year", 2024]]}]
)
def test_the_one_visible_sheet_with_a_table(load, first):
    assert np.asarray(load(workbook(**first, data=TABLE), name="a.xlsx")).tolist() == TABLE[1:]


def test_choosing_a_sheet(load):
    book = workbook(one=TABLE, two=OTHER)
    for sheet in ("two", 1):
        assert np.asarray(load(book, name="a.xlsx", sheet=sheet)).tolist() == OTHER[1:]
    for sheet in (None, "three"):
        with pytest.raises(ValueError, match="sheets are 'one' and 'two'.*sheet='one'"):
            load(book, name="a.xlsx", sheet=sheet)


def test_codes_and_dates_are_saved_as_the_sheet_shows_them(load, tmp_path):
    day, moment = date(2024, 3, 9), datetime(2024, 3, 9, 7, 5)
    cells = [1, 2, (2134, "00000"), day, (day, "dd.mm.yyyy"), (moment, "m/d/yy h:mm"), True]
    points = load(workbook(a=[list("xyabcde"), cells]), name="a.xlsx")
    shown = ["02134", "2024-03-09", "09.03.2024", "3/9/24 7:05", "TRUE"]
    assert saved(points, tmp_path)[1][2:-1] == shown


def test_a_workbook_that_openpyxl_rejects(load):
    with zipfile.ZipFile(io.BytesIO(workbook(a=TABLE))) as book:
        files = {name: book.read(name) for name in book.namelist()}
    files["xl/styles.xml"] = files["xl/styles.xml"].replace(b"<xf ", b'<xf odd="1" ')
    with pytest.raises(ValueError, match="not a whole .xlsx"):
        load(zipped(**files), name="a.xlsx")


def test_a_few_chinese_names_among_many_rows(load):
    cities = "天津 北京 上海 广州 深圳 重庆 杭州 南京 武汉 成都".split()  # noqa: SIM905
    names = [cities[k // 500] if k % 500 == 7 else f"site {k}" for k in range(5_000)]
    text = "name,x,y\n" + "".join(f"{name},{k}.5,2\n" for k, name in enumerate(names))
    assert load(text.encode("gbk")).names == tuple(names)


@given(st.text(st.characters(categories=["L"]), min_size=1, max_size=5))
def test_utf8_is_never_taken_for_anything_else(tmp_path_factory, name):
    file = tmp_path_factory.mktemp("utf8") / "a.csv"
    file.write_text(f"name,x,y\n{name},1,2\n", "utf-8")
    assert ot.load_points(file).names == (name,)


AWKWARD = ["1;2;3", "# 4", "5,6", "a\nb", '"', '6" pipe', "1 2 3", "\t", "|", "'", "-", "\\0", "x"]
TEXT = st.lists(
    st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", min_codepoint=32), max_size=4),
    max_size=3,
).map("".join)


@st.composite
def tables(draw):
    headings = draw(st.permutations(["x", "y", *draw(st.sampled_from([["a"], ["a b", "# c; d"]]))]))
    number = st.floats(-1e6, 1e6).map(lambda value: round(value, 4))
    row = st.tuples(*(number if heading in "xy" else TEXT for heading in headings))
    return pd.DataFrame(draw(st.lists(row, min_size=1, max_size=6)), columns=headings)


@given(
    tables(),
    st.sampled_from(",;\t| "),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["csv", "pandas", "pandas with its index"]),
)
def test_any_table_loads_to_its_points_and_saves_with_its_text(
    tmp_path_factory, frame, separator, quoting, writer
):
    folder = tmp_path_factory.mktemp("table")
    with open(folder / "a.csv", "w", encoding="utf-8", newline="") as file:
        if writer == "csv":
            table = [list(frame), *frame.to_numpy().tolist()]
            csv.writer(file, delimiter=separator, quoting=quoting).writerows(table)
        else:
            frame.to_csv(file, sep=separator, quoting=quoting, index="index" in writer)
    points = ot.load_points(folder / "a.csv")
    assert np.asarray(points).tolist() == frame[["x", "y"]].to_numpy().tolist()
    header, *written = saved(points, folder, delimiter=separator.replace(" ", ","))
    for heading in set(frame) - {"x", "y"}:
        for cells, text in zip(written, frame[heading], strict=True):
            guarded = f"'{text}" if text[:1] in "=+-@" else text
            assert cells[header.index(heading)] in (text, guarded)
    assert ot.load_points(folder / "out.csv") == points


def test_a_file_of_the_first_edition(load):
    text = '\ufeff"name","x","y","cluster"\n"\'=1+1",1.0,2.0,0\n"# 1",3.0,4.5,-1\n'
    assert load(text) == ot.Points([(1, 2), (3, 4.5)], ["=1+1", "# 1"])


def test_many_dimensions_load_back(tmp_path):
    points = ot.Points(np.arange(10).reshape(2, 5))
    assert ot.load_points(ot.save_points(points, tmp_path / "a.csv")) == points


def test_a_wide_file_is_not_held_in_cells(load):
    content = rows(",".join(["x", "y", *"abcdefghijklmnop" * 5]), "{k},1" + ",12.345" * 80, 5_000)
    content = content.encode()
    tracemalloc.start()
    load(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * len(content)


def test_the_scratch_file_is_beside_its_target_and_never_stays(tmp_path):
    from optics_teach.data.files import writing

    with pytest.raises(KeyError), writing(tmp_path / "a.csv") as scratch:
        assert scratch.parent == tmp_path
        raise KeyError
    assert not list(tmp_path.iterdir())


def test_reading_running_and_saving_need_only_numpy(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(a=TABLE))
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['pandas', 'scipy', 'sklearn']));"
        "import optics_teach as ot, numpy as np; quakes = ot.datasets.earthquakes();"
        "ot.save_points(quakes, 'b.csv', ot.optics(quakes, 50).cut(20)); ot.datasets.moons();"
        "print(len(ot.load_points('a.xlsx')), ot.k_distances(np.arange(2100), 2).max())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split() == [
        b"2",
        b"1.0",
    ]


@pytest.mark.parametrize("row", ["New York,,", "#5 bus,,3", "Note: shut,NA,"])
def test_a_row_without_coordinates_is_named_and_saved_whatever_its_name(load, tmp_path, row):
    with pytest.warns(UserWarning, match="missing coordinate: line 3"):
        points = load(f"name,x,y\nA,1,2\n{row}\nB,3,4\n")
    assert saved(points, tmp_path)[2] == [*row.split(","), ""]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("NA,NA\n1,2\n3,4\n", "line 1"),
        ("a,b\n\nND,BDL\n1,2\n3,4\n", "above the header: line 1"),
        (",Size,Size\nname,a,b\nA,1,2\nB,3,4\n", "above the header: line 1"),
        ("n,x,y\nA,1,2\nB,3,4\nSum,4,6\nVariance,9,9\n", "of totals: lines 4 and 5"),
        ("n,x,y\nA,1,2\nB,3,4\nSum,4,6\nSource: us,,\n", "of totals: line 4|coordinate: line 5"),
        (
            "@relation a\n@attribute a real[0,9]\n@attribute b real\n@attribute c {7}\n@data\n"
            "1,2,7\n5,,7\n3,4,7\n",
            "missing coordinate: line 7",
        ),
    ],
)
def test_rows_around_the_points_are_named(load, text, warning):
    with pytest.warns(UserWarning, match=warning):
        assert np.asarray(load(text)).tolist() == [[1, 2], [3, 4]]


def test_the_index_of_a_saved_series_is_no_coordinate(load):
    points = load(pd.Series([1.5, 2.5, 7], name="depth").to_csv())
    assert (points.columns, np.asarray(points).tolist()) == (("depth",), [[1.5], [2.5], [7]])


@pytest.mark.parametrize("headings", [("5 cm", "10 cm"), ("depth", "10%"), ("€", "%")])
def test_a_heading_may_be_a_quantity_or_a_sign(load, headings):
    assert load(rows(",".join(["site", *headings]), "S{k},0.{k},{odd}")).columns == headings


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("speed", "1{k}mph"),
        ("time", "1:3{k}"),
        ("mass", "1{k}±2"),
        ("formula", ""),
        ("cell number", "{odd}00"),
        ("index", "1.{k}"),
    ],
)
def test_one_dimension_is_not_left_quietly(load, heading, cell):
    with pytest.warns(UserWarning, match=f"Left out of the coordinates: '{heading}'"):
        assert load(rows(f"age,{heading}", "3{odd}," + cell)).columns == ("age",)


@pytest.mark.parametrize(
    "header", ["lon1,lat1", "GPSLon,GPSLat", "reclong,reclat", "longitud,latitud", "Lon_E,Lat_N"]
)
def test_latitude_and_longitude_may_be_joined_to_other_words(load, header):
    assert round(load(f"{header}\n10.75,59.91\n18.07,59.33\n").distance(0, 1)) == 416


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,inf\n2,-inf\n3,4\n", "Line 2 has 'inf'"),
        ('n,x,y\nA,1,2\n"B,3,4\n', "Line 3 opens a quote"),
    ],
)
def test_a_fault_is_not_taken_for_text_or_a_gap(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_separators_that_are_escaped_and_not_quoted(load):
    frame = pd.DataFrame({"name": ["a,b", "c"], "x": [1, 3], "y": [2, 4]})
    text = frame.to_csv(index=False, quoting=csv.QUOTE_NONE, escapechar="\\")
    assert load(text) == ot.Points([(1, 2), (3, 4)], ["a,b", "c"])
