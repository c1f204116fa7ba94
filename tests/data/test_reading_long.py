"""Long files take a quicker way, which must not change what is read."""

import json
from io import BytesIO

import numpy as np
import pytest

from gdviz.common import progress
from gdviz.common.errors import InputError
from gdviz.data import limits
from gdviz.data.reading import json_fields, plan, read_pasted, read_table, regular, splitting, text

ROWS = 400


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(splitting, "BLOCK_BYTES", 2000)
    monkeypatch.setattr(json_fields, "BATCH", 100)
    monkeypatch.setattr(plan, "END_LINES", 50)


def long_text(middle, separator=",", decimal="."):
    lines = [f"{row}.5,{'ab'[row % 2]},{row}" for row in range(ROWS)]
    lines[ROWS // 2] = middle
    body = "\n".join(["x,label,y", *lines]).replace(",", separator).replace(".", decimal)
    return f"Title\n\n{body.replace('~', ',').replace('^', '.')}\n\nSource: the city office\n"


def outcome(source):
    try:
        table = read_pasted(source)
    except InputError as error:
        return str(error)
    return [(c.name, c.levels, c.decimal, c.values.tobytes()) for c in table.columns], table.notes


ODD_LINES = {
    ",.": [
        *["1,a,2", "NA,?,", "inf,a,nan", "oops,a,2", "1,a", "1,a,2,3", "1,a,2,", "1,a,2,NA", ",,"],
        *["1,NA,2", "", "# 1,a,2", "x,label,y", '1,"a,b",2', '1, "a",2', '1,"a\nb",2', '1,"a,2'],
        *['"1",a,2', '"1~236",a,2', "1e,a,0x1", "\n \n1,a,2\n\noops,A,2", '1,"a\n\nb",2', "\n1,a"],
    ],
    ";,": ["NA,?,", "oops,a,2", "1,a", "1^236,a,2", '"1~236",a,2', "1 2,a,3"],
    " .": ["NA,?,", "1,a", "1,a,2,", "1,,2", ",,", '1,"a,b",2', '1, "a",2', "1 2,a,3"],
}


@pytest.mark.parametrize(
    ("dialect", "middle"), [(key, line) for key, lines in ODD_LINES.items() for line in lines]
)
def test_the_quick_way_agrees_with_the_plain_one(monkeypatch, dialect, middle):
    source = long_text(middle, *dialect)
    quick = outcome(source)
    monkeypatch.setattr(text, "read_regular", lambda *_: None)
    assert quick == outcome(source)


@pytest.mark.parametrize("dialect", [",.", ";,", "\t.", " ."])
def test_a_regular_file_takes_the_quick_way(dialect):
    data = BytesIO(long_text("NA,a,1.6\n\n", *dialect).replace("\n", "\r\n").encode("utf-8-sig"))
    table = regular.read_regular("long", data, dialect[0], text.ReadOptions())
    assert table.rows == ROWS
    assert (table.column("x").missing, table.column("y").values[ROWS // 2]) == (1, 1.6)


@pytest.mark.parametrize("blanks", [0, 3])
def test_a_late_stray_word_is_noted_with_its_line(blanks):
    table = read_pasted(long_text("\n" * blanks + "oops,a,2"))
    assert table.column("x").missing == 1
    assert f"“oops” on line {ROWS // 2 + 4 + blanks}" in table.notes[-1]


@pytest.mark.parametrize("step", [1, -1, 7])
def test_timestamps_in_order_or_not(step):
    minutes = (np.arange(ROWS) * step % ROWS // 2).astype("m8[m]")
    times = (np.datetime64("2020-01-01T00:00") + minutes).astype(str)
    column = read_pasted("when,y\n" + "".join(f"{time},1\n" for time in times)).column("when")
    assert (column.kind, column.levels) == ("date", tuple(np.unique(times)))
    assert [column.label(value) for value in column.values] == times.tolist()


@pytest.mark.parametrize("lines", [False, True])
def test_json_records_may_change_far_down(tmp_path, lines):
    records = [{"x": row / 2, "code": 2**53 + 1, "tags": 1} for row in range(ROWS)]
    records[ROWS // 3 :] = [{"x": 1, "code": "b", "tags": 1}] * (ROWS - ROWS // 3)
    records[-1] = {"place": {"floor": 3}, "code": 2.0, "tags": [1]}
    path = tmp_path / "long.json"
    path.write_text("\n".join(map(json.dumps, records)) if lines else json.dumps(records))
    table = read_table(path)
    assert {c.name: c.missing for c in table.columns} == {
        "x": 1,
        "code": 0,
        "place.floor": ROWS - 1,
    }
    assert table.column("code").levels == ("2", "9007199254740993", "b")
    assert table.column("place.floor").values[-1] == 3
    assert "tags" in table.notes[-1]


def test_a_preview_stops_early(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(long_text("a short row"))
    np.testing.assert_array_equal(read_table(path, max_rows=3).column("y").values, [0, 1, 2])


@pytest.mark.parametrize("middle", ["1,a,2", "oops,a,2"])
def test_reading_can_be_cancelled_midway(middle):
    def cancel(fraction):
        if 0.3 < fraction < 0.9:
            raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        read_pasted(long_text(middle))


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", ROWS)
    with pytest.raises(InputError, match="too large"):
        read_pasted(long_text("1,a,2"))


@pytest.mark.parametrize("start", ["", "é", "the same long start, "])
def test_many_different_labels_are_sorted_ignoring_case(start):
    numbers = np.random.default_rng(0).permutation(ROWS)
    labels = [f"{start}{'aBé'[n % 3]}{'_' * (n % 25)}{n}" for n in numbers]
    column = read_pasted("name\ty\n" + "".join(f"{label}\t1\n" for label in labels)).columns[0]
    assert list(column.levels) == sorted(labels, key=str.lower)
    assert [column.label(value) for value in column.values] == labels


@pytest.mark.parametrize("late", [2**53 + 1, "1,5", True, None, {"a": 1}, [1]])
@pytest.mark.parametrize("name", ["v", 'the "v"'])
def test_json_lines_read_in_blocks_as_they_do_whole(tmp_path, monkeypatch, name, late):
    records = [{name: 1, "town": "Rome"}] * ROWS
    records[ROWS // 2], records[-1] = {name: late, "town": late, "n": 1}, {}
    (path := tmp_path / "a.jsonl").write_text("\n\n".join(map(json.dumps, records)))
    tables = [read_table(path)]
    monkeypatch.setattr(splitting, "BLOCK_BYTES", 10**7)
    tables.append(read_table(path))
    blocks, whole = ([(c.name, c.levels, c.values.tobytes()) for c in t.columns] for t in tables)
    assert blocks == whole
