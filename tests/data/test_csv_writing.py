import csv

import numpy as np
import pytest

from gdviz.common import progress
from gdviz.common.errors import InputError
from gdviz.data.csv_writing import write_csv
from gdviz.data.reading import read_table
from gdviz.data.table import Column

LABELS = ("# one", "'=x", "+", "-a", "=1+1", "@x", 'a,"b"', "a;=1", "Köln", "two\nlines")


def test_a_table_comes_back_the_same(tmp_path):
    numbers = [0.1 + 0.2, -1e300, 5e-324, np.nan, 1.236, 1 / 3, -2, 7, 8, 9, np.nan]
    columns = [
        Column("# größe", np.append(np.arange(10.0), np.nan), "text", LABELS),
        Column("=x", np.array(numbers)),
        Column("n", np.append(np.arange(10.0), np.nan)),
    ]
    write_csv(tmp_path / "a.csv", columns)
    for read, written in zip(read_table(tmp_path / "a.csv").columns, columns, strict=True):
        assert (read.name, read.levels) == (written.name, written.levels)
        np.testing.assert_array_equal(read.values, written.values)


@pytest.mark.parametrize("separator", ",;")
def test_text_never_becomes_a_formula(tmp_path, separator):
    write_csv(tmp_path / "a.csv", [Column("=name", np.arange(10.0), "text", LABELS)])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert len(cells) == 11
    assert not [cell for cell in cells if cell[0] in "=+-@"]


def test_plain_numbers_stay_plain(tmp_path):
    columns = [Column("iteration", np.arange(2.0)), Column("cost", np.array([-0.5, np.nan]))]
    write_csv(tmp_path / "a.csv", columns)
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbfiteration,cost\n0,-0.5\n1,\n"


def test_a_cancelled_write_leaves_the_old_file(tmp_path):
    def cancel(_):
        raise progress.Cancelled

    (tmp_path / "a.csv").write_text("old")
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        write_csv(tmp_path / "a.csv", [Column("x", np.arange(2.0))])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unwritable_place(tmp_path):
    with pytest.raises(InputError, match="Cannot write"):
        write_csv(tmp_path / "absent" / "a.csv", [Column("x", np.arange(2.0))])
