"""Random tables in random dialects, and random bytes."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdviz.common.errors import InputError
from gdviz.data.reading import ReadOptions, read_table

NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-9999, 9999).map(float)
LABELS = st.sampled_from(["red", "New York", "a,b", "a;b", 'the "one"', "café", "x|y"])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("random") / "data.csv"


@given(st.data())
def test_random_tables_come_back(path, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    separator, decimal, header = pick(*",;\t| "), pick(*".,"), pick(True, False)
    length = data.draw(st.integers(3, 12))
    kinds = [
        NUMBERS,
        *data.draw(st.lists(st.sampled_from([NUMBERS, LABELS]), min_size=1, max_size=4)),
    ]
    columns = [data.draw(st.lists(kind, min_size=length, max_size=length)) for kind in kinds]
    columns[0][0] = 0.5  # settles the decimal mark
    columns[-1][-1] = pick(columns[-1][-1], None)
    names = [f"größe {place}" if header else f"col{place}" for place in range(1, len(kinds) + 1)]
    missing = pick("NA", "?", "#N/A", "null" if separator == " " else "")

    def spell(cell):
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal)
        return cell or missing

    text, end = io.StringIO(), pick("\n", "\r\n", "\r")
    text.write(
        pick("", "A survey of the houses in town\n\n", "# made in 2024\n").replace("\n", end)
    )
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows([names] * header + [map(spell, row) for row in zip(*columns, strict=True)])
    text.write(pick("", end, f"{end}Source: the city office{end}"))
    path.write_bytes(text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))

    table = read_table(path)
    assert list(table.names) == names
    for column, cells in zip(table.columns, columns, strict=True):
        read = [v if column.kind == "number" else column.label(v) for v in column.values]
        assert [None if cell != cell or cell == "" else cell for cell in read] == cells


PIECES = [
    *',,;\t "\n\n\r#.-%|',
    "1",
    "2.5",
    "1,236",
    "a",
    "NA",
    "é",
    "Total",
    "2020",
    "2021",
    "\n1,2",
]
STARTS = [b"", b"\x93NUMPY\x01\0", b"PK\x03\x04", b"PAR1\x15", b"\x89HDF\r\n\x1a\n", b"[{"]
STARTS += [b"MATLAB 5.0 MAT", b"\xd0\xcf\x11\xe0", b"@relation r\n@data\n", b"\xff\xfe"]


@given(st.sampled_from(STARTS), st.binary())
def test_any_bytes_give_a_table_or_a_refusal(path, start, rest):
    path.write_bytes(start + rest)
    try:
        assert read_table(path).rows > 0
    except InputError as error:
        assert str(error)


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from([None, True, False]))
def test_any_text_is_read_or_refused_by_a_rule(path, pieces, header):
    path.write_bytes("".join(pieces).encode())
    try:
        table = read_table(path, ReadOptions(header=header))
    except InputError as error:
        assert "damaged" not in str(error)  # the wording for a failure that no rule foresaw
    else:
        assert len(table.names) == len(table.columns)
        assert all(
            len(c.values) == table.rows and not np.isinf(c.values).any() for c in table.columns
        )
