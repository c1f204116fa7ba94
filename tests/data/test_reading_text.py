"""Each rule for delimited text, with the values that it must give."""

import pytest

from gdviz.common.errors import InputError
from gdviz.data.reading import ReadOptions, read_pasted, read_table

XY = {"x": [1.5, 2.5, 4], "y": [10, 20, 35]}
BARE = {"col1": XY["x"], "col2": XY["y"]}
BODY = "1.5,10\n2.5,20\n4,35\n"


def contents(table):
    return {
        c.name: [None if v != v else v if c.kind == "number" else c.label(v) for v in c.values]
        for c in table.columns
    }


def read(text, **options):
    return contents(read_pasted(text, ReadOptions(**options)))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + BODY,
        "x,y\r1.5,10\r2.5,20\r4,35",
        "x,y\r\r\n1.5,10\r\r\n2.5,20\r\r\n4,35\r\r\n\x1a",
        "x;y\n1,5;10\n2,5;20\n4;35\n",
        "sep=:\nx:y\n1.5:10\n2.5:20\n4:35\n",
        "x|y\n1.5|10\n2.5|20\n4|35\n",
        "  x    y\n1,5   10\n2,5\t20\n  4   35  \n",
        "x\ty\n1.5\t\t10\n2.5\t20\n4\t\t\t35\n",
        '"x", "y"\n"1,5" , "10"\n"2,5", 20\n4, 35\n',
        "x,y,\n" + BODY,
        "x,y\n1.5,10,\n2.5,20,\n4,35,\n",
        ",,,\n,x,y,\n,1.5,10,\n,,,\n,2.5,20,\n,4,35,\n",
        "House prices\nx,y\n" + BODY,
        "House prices,\nx,y\n" + BODY,
        "Prices, 2024\nx,y\n" + BODY,
        "Prices, by town\nx,y\n" + BODY,
        "Author,Ann\nYear,2024\n\nx,y\n" + BODY,
        "A title\nA subtitle\n2024-01-05\nMore\nAnd more\n\nx,y\n" + BODY,
        "x,y\n(m),(kg)\n" + BODY,
        "x,y\n-,$\n" + BODY,
        "# made today\n# x,y\n" + BODY,
        "# x y\n1.5 10\n2.5 20\n4 35\n",
        "x,y\n1.5,10\n# 9,9\n#8,8\n2.5,20\n4,35\n",
        "x,y\n1.5,10\nx,y\n2.5,20\n4,35\n",
        "x,y\n" + BODY + "\nSource: city office, 2024\n",
        "x,y\n" + BODY + "Total,65\n",
        "x,y\n" + BODY + "(3 rows)\n",
        "x,y\n" + BODY + "\n3 rows selected\n",
        "x,y\n1.5e0,+10.\n25E-1,2.0D+01\n４,35\n",
    ],
)
def test_forms_of_one_table(text):
    assert read(text) == XY


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "Lab 3 results\n" + BODY,
        "Results\n\n1.5 10\n2.5 20\n4 35\n",
        "1,5;10\n2,5;20\n4,0;35\n",
        "1,5 10\n2,5 20\n4,0 35\n",
        "# rows: 3\n# columns: 2\n 1.5 10\n 2.5 20\n 4 35\n",
    ],
)
def test_forms_without_a_header(text):
    assert read(text) == BARE


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,setosa\n4.9,setosa\n6,virginica\n", ["col1", "col2"], 3),
        ("1.5,oops,3\n2.5,1,4\n3.5,2,5\n", ["col1", "col2", "col3"], 3),
        ("?,1\n2,3\n4,5\n", ["col1", "col2"], 3),
        ("0,1\n0.5,2.5\n1.5,3.5\n", ["col1", "col2"], 3),
        ("p,x,s\ne,x,s\np,b,s\ne,x,y\np,x,s\n", ["col1", "col2", "col3"], 5),
        ("town,sold\nRome,yes\nOslo,no\n", ["town", "sold"], 2),
        ("land,2019,2020\nPeru,1.5,2.5\nChad,3,4\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n", ["0", "1", "2"], 2),
        (",0,1\n0,7,8\n1,9,3\n", ["col1", "0", "1"], 2),
        ("0,1,2,target\n4,5,6,1\n7,3,9,0\n", ["0", "1", "2", "target"], 2),
        ("size,2020\n1.5,2\n3.5,4\n", None, 0),
        ("a,a,a_2,\n1,2,3,4\n", ["a", "a_3", "a_2", "col4"], 1),
        ("#,x\n1,5\n2,6\n", ["#", "x"], 2),
        ("colour,x\n#ff0000,5\nred,6\n#00ff00,7\n", ["colour", "x"], 3),
        ('"floor\narea",y\n1,2\n', ["floor area", "y"], 1),
        ('"x" "y"\n"1" 5 6\n"2" 7 9\n', ["col1", "x", "y"], 2),
        ("name,x,y\nAnn,1,2\nBob,3,4\nCy,,\n", ["name", "x", "y"], 3),
        ("name,x\nAnn,absent\nBob,3\nCy,4\nDi,5\n", ["name", "x"], 4),
        ("name,x\nAnn,1\nBob,3\nCy,4\nDi,absent\n", ["name", "x"], 4),
        ("name,x\nAnn,1\nBob,3\nCy,4\nJo van Dam,\n", ["name", "x"], 4),
        ("x,y\n1,2\n3,4\n5,6\noops,\n", ["x", "y"], 3),
        ("x,tags\n1,a;b\n2,c;d\n", ["x", "tags"], 2),
        ("town\tx\nRome, Italy\t1\nOslo, Norway\t2\n", ["town", "x"], 2),
        (",Size,,Price\nid,w,h,eur\n1,2,3,4\n2,5,6,7\n", ["id", "w", "h", "eur"], 2),
        ("x,y,remark\n1,2\n3,4\n", None, 0),
        ("x,y\n1,\n2,\n3,\n", ["x", "y"], 3),
    ],
)
def test_header_and_extent(text, names, rows):
    if names is None:
        with pytest.raises(InputError, match=r"Line [12]"):
            read(text)
    else:
        table = read_pasted(text)
        assert (list(table.names), table.rows) == (names, rows)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200.50", "-$3", "$-4", "(5.25)", "6-"], [1200.5, -3, -4, -5.25, -6]),
        (["1.200,50 €", "−3", "1.236", "1,236"], [1200.5, -3, 1236, 1.236]),
        (["1,236", "1.236", "0.5"], [1236, 1.236, 0.5]),
        (["1,234,567", "1,236", "12,34,567"], [1234567, 1236, 1234567]),
        (["1 200,5", "1\u202f300", "1'400"], [1200.5, 1300, 1400]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["1.236", "2.5e300"], [1.236, 2.5e300]),
        (["1", "?", "NA", "n/a", "NaN", "null", "#DIV/0!", "-inf", "1e999", "-"], [1] + [None] * 9),
    ],
)
def test_numbers(cells, values):
    assert read("v\tn\n" + "".join(f"{cell}\t1\n" for cell in cells))["v"] == values


@pytest.mark.parametrize(
    ("text", "option", "words", "settled", "last"),
    [
        ("x;y\n1;1.236\n2;950\n", "decimal", "line 2", {"decimal": ","}, [1236, 950]),
        ('x,y\n1,9\n2,"1,236"\n', "decimal", "line 3", {"decimal": "."}, [9, 1236]),
        ("x;y\n1.5;2\n2.5;3\n3;4,5\n", "decimal", "line 4", {"decimal": "."}, [2, 3, None]),
        ("x\n11,08\n17,5\n", "separator", "line [23]", {"decimal": "comma"}, [11.08, 17.5]),
        ("nm,400.5,410\n1,2,3\n4,5,6\n", "header", "Line 1", {"header": True}, [3, 6]),
        ("nm,400.5,410\n1,2,3\n4,5,6\n", "header", "Line 1", {"header": False}, [410, 3, 6]),
    ],
)
def test_doubt_is_asked_about_and_an_option_settles_it(text, option, words, settled, last):
    with pytest.raises(InputError, match=words) as raised:
        read(text)
    assert raised.value.option == option
    assert f"--{option}" in str(raised.value)
    assert list(read(text, **settled).values())[-1] == last


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y,z\n1,2\n3,4,5\n6,7,8\n", "Line 2 has 2 cells"),
        ("1,2\n3,4,5\n6,7,8\n", "Line 1 has 2 cells"),
        ("x,y\n1,2\n\n3,4,5\n6,7\n", "Line 4 has 3 cells"),
        ("x,y\n1,2\n3,4\n5", "Line 4 has 1 cell"),
        ("n,x\nAnn,2\nBob,4\nCy", "Line 4 has 1 cell"),
        ("x,y\n1,5,3\n2,5,4\n", "Line 2 has 3 cells"),
        ("x,y,z\n1,2,3,\n4,5,\n6,7,8,\n", "Line 3"),
        ('x,y\n1,"a\nb"\n2,c,d\n3,e\n', "Line 4"),
        ('x,y\n1,a\n2,"b\n3,c\n', "quote.*line 3"),
        ("x,y\n", "no rows"),
        (" \n\n", "no rows"),
        ("<html><table>", "web page"),
    ],
)
def test_refusals_name_the_line(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_quotes():
    text = 'x,t\n1,"a, ""b"""\n2,5" nail\n3,"two\nlines"\n'
    assert read(text)["t"] == ['a, "b"', '5" nail', "two\nlines"]


@pytest.mark.parametrize(("words", "kind"), [(1, "number"), (5, "number"), (6, "text")])
def test_stray_words_are_up_to_five_percent(words, kind):
    table = read_pasted("x,y\n" + "1,007\n" * (100 - words) + "1,oops\n" * words)
    column = table.column("y")
    assert (column.kind, column.missing) == (kind, words if kind == "number" else 0)
    assert column.levels == (() if kind == "number" else ("007", "oops"))
    assert f"line {102 - words}" in table.notes[0]


def test_case_merges_in_words_but_not_in_codes():
    text = "x,a,b\n1,Yes,AA\n2, yes ,Aa\n3,yes,aa\n4,NO,m\n5,no,M\n6,no,NA\n"
    table = read_pasted(text)
    assert contents(table)["a"] == ["yes"] * 3 + ["no"] * 3
    assert table.column("b").levels == ("AA", "Aa", "aa", "M", "m")
    assert "“Yes” as “yes”" in table.notes[0]
    assert read(text, keep_case=True)["a"] == ["Yes", "yes", "yes", "NO", "no", "no"]


@pytest.mark.parametrize("day", ["2024-01-05", "5.1.2024", "1/5/24 9:30 PM", "Jan 5, 2024", "9:30"])
def test_dates(day):
    assert read_pasted(f"day\tx\n{day}\t1\n{day}\t2\n").column("day").kind == "date"


def test_identifiers():
    table = read_pasted(",PassengerId,No,x,id,Nr\n1,a,1,1,1,0.5\n2,b,2,2,1,1.5\n3,c,3,3,2,2.5\n")
    assert [c.name for c in table.columns if c.identifier] == ["col1", "PassengerId", "No"]
    assert not read_pasted("1,5\n2,6\n3,7\n").columns[0].identifier


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "data[1].csv"
    path.write_text("Größe m²,prix €\n" + BODY, encoding)
    assert contents(read_table(path)) == {"Größe m²": XY["x"], "prix €": XY["y"]}


def test_an_encoding_can_be_named(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("цена,y\n" + BODY, "cp1251")
    assert "цена" in read_table(path, ReadOptions(encoding="cp1251")).names
    with pytest.raises(InputError, match="Line 1") as raised:
        read_table(path, ReadOptions(encoding="utf-8"))
    assert raised.value.option == "encoding"


@pytest.mark.parametrize(
    "bad",
    [
        {"separator": ";;"},
        {"decimal": ";"},
        {"encoding": "hex"},
        {"encoding": "?"},
        {"header": "x"},
    ],
)
def test_bad_options(bad):
    with pytest.raises(InputError) as raised:
        ReadOptions(**bad)
    assert raised.value.option in bad


@pytest.mark.parametrize(
    ("mark", "inside"), [(",", "|"), (",", ";"), (";", ","), ("|", ";"), ("\t", ",")]
)
def test_of_two_marks_on_every_line_the_one_between_numbers_separates(mark, inside):
    lines = (mark.join([f"{row}.5", str(row * row), f"a{inside}b"]) for row in range(5))
    first, _, labels = read_pasted("\n".join(lines)).columns
    assert (first.values[1], labels.levels) == (1.5, (f"a{inside}b",))


@pytest.mark.parametrize("preamble", ["Author,Ann\n", "Year,2024\n", "Author,Ann\nYear,2024\n"])
def test_a_preamble_as_wide_as_the_table(preamble):
    people, towns = "Al,1\nBo,2\nCy,4\nDi,7\nEd,9\n", "Rome,1\nOslo,2\n" * 6
    for gap, body in ("\n", people), ("", towns):
        assert read(f"{preamble}{gap}name,y\n{body}") == read(f"name,y\n{body}")
    # Here the header looks just like a row with a stray word.
    line = preamble.count("\n") + 1
    note = read_pasted(f"{preamble}name,y\n{people}").notes[0]
    assert f"“name y” on line {line} is read as data" in note and "--skip" in note


def test_a_header_that_comes_again_ends_no_preamble():
    assert read("x,y\n1,2\n\nx,y\n" + BODY * 2)["y"] == [2, *XY["y"] * 2]


def test_a_padded_title_above_labels():
    assert read("Lab results,\nAl,1\nBo,2\n") == {"col1": ["Al", "Bo"], "col2": [1, 2]}
    assert "“Results” on line 1 is read as data" in read_pasted("Results,\nAl,1\nBo,2\n").notes[0]


@pytest.mark.parametrize("mark", [" ", "\u00a0", "\u202f", "'"])
def test_marks_between_thousands_do_not_hide_the_separator(mark):
    text = "1,5;3 119,75\n4,5;2 957,5\n2,5;6 130,25\n".replace(" ", mark)
    assert read(text) == {"col1": [1.5, 4.5, 2.5], "col2": [3119.75, 2957.5, 6130.25]}
    if not mark.isascii():
        assert read(f"x\n1{mark}200,5\n950,5\n") == {"x": [1200.5, 950.5]}


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Author,Ann\n" + BODY, "the header"),
        ("Made by,Ann\nAl,1\nBo,2\n", "the header"),
        ("Name,Ann,,\n1,2,3,4\n5,6,7,9\n", "the header"),
        ("Year,2024\nAl,1\nBo,2\nCy,4\n", "data"),
        ("Year,Sales\n" + BODY, None),
        ("Height:,Weight:\n" + BODY, None),
        ("name,1\nage,2\nname,3\nage,4\nname,5\n", None),
    ],
)
def test_a_remark_above_a_table_with_no_header_gets_a_note(text, role):
    notes = read_pasted(text).notes
    assert [f"line 1 is read as {role}" in note for note in notes] == ([True] if role else [])
