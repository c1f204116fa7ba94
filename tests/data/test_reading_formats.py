"""Every format besides text, and values that are already in memory."""

import datetime
import json
import subprocess
import sys
import zipfile
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import scipy.io
import scipy.sparse

from gdviz.common.errors import InputError
from gdviz.data import limits
from gdviz.data.reading import (
    ReadOptions,
    read_table,
    sheet_names,
    table_from_arrays,
    table_from_columns,
)
from gdviz.data.summary import summarise

X, Y = np.array([[1.0, 2], [3, 4], [5, 6]]), np.array([7.0, 8, 9])
XY = {"x1": ["1", "3", "5"], "x2": ["2", "4", "6"], "y": ["7", "8", "9"]}
FIELDS = {"size": [1.236, None, 3], "town": ["Köln", "New York", None]}
SHOWN = {"size": ["1.236", "", "3"], "town": ["Köln", "New York", ""]}
RECORDS = [dict(zip(FIELDS, row, strict=True)) for row in zip(*FIELDS.values(), strict=True)]


def shown(table):
    return {c.name: [c.label(value) for value in c.values] for c in table.columns}


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(path)
    return path


def save_hdf5(path, **arrays):
    with pytest.importorskip("h5py").File(path, "w") as file:
        file.update(arrays)


def save_npz(path, **arrays):
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


def save_octave(path, **arrays):
    with path.open("w") as file:
        file.write("# Created by Octave 8.4.0\n")
        for name, array in arrays.items():
            rows, columns = np.atleast_2d(array).shape
            facts = f"name: {name}\ntype: matrix\nrows: {rows}\ncolumns: {columns}"
            np.savetxt(file, np.atleast_2d(array), header=facts)


def save_matlab_4(path, **arrays):
    scipy.io.savemat(path, arrays, format="4")


UPRIGHT, LYING = {"X": X, "y": Y[:, None]}, {"X": X.T, "Y": Y[None]}
SPLIT = {"test_x": X[:2], "test_y": Y[:2], "train_x": X, "train_y": Y}


@pytest.mark.parametrize(
    ("save", "arrays"),
    [
        *product([save_npz, save_hdf5, save_octave], [UPRIGHT, LYING, SPLIT]),
        # Each MATLAB file is read by a new process.
        (lambda path, **arrays: scipy.io.savemat(path, arrays), SPLIT),
        (save_matlab_4, LYING),
    ],
)
def test_arrays_in_any_format_and_orientation(tmp_path, save, arrays):
    save(tmp_path / "data.mat", **arrays)
    assert shown(read_table(tmp_path / "data.mat")) == XY


def test_arrays_without_a_pair(tmp_path):
    np.save(tmp_path / "a.npy", X)
    assert shown(read_table(tmp_path / "a.npy")) == {"col1": XY["x1"], "col2": XY["x2"]}
    scipy.io.savemat(tmp_path / "a.mat", {"x1": X[:, 0], "x2": X[:, 1], "alpha": 0.1, "by": "me"})
    assert shown(read_table(tmp_path / "a.mat")) == {"x1": XY["x1"], "x2": XY["x2"]}


def test_sparse_and_hdf5_matlab_files(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"X": scipy.sparse.csc_array(X), "y": Y})
    with pytest.importorskip("h5py").File(tmp_path / "b.mat", "w", userblock_size=512) as file:
        for name, array in ("X", X.T), ("y", Y[None]):
            file.create_dataset(name, data=array).attrs["MATLAB_class"] = np.bytes_("double")
    with (tmp_path / "b.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    assert shown(read_table(tmp_path / "a.mat")) == shown(read_table(tmp_path / "b.mat")) == XY


def test_a_damaged_matlab_file_does_not_crash_the_program(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"X": X})
    data = bytearray((tmp_path / "a.mat").read_bytes())
    data[data.index(X.tobytes("F")) - 8] = 0  # the type of the values
    (tmp_path / "a.mat").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_table(tmp_path / "a.mat")


def test_images_are_flattened_and_scaled(tmp_path):
    images = np.arange(36, dtype=np.uint8).reshape(3, 2, 2, 3)
    save_hdf5(tmp_path / "a.h5", train_set_x=images, train_set_y=Y)
    table = read_table(tmp_path / "a.h5")
    assert [c.values[1] for c in table.columns] == [*(np.arange(12, 24) / 255), 8]
    assert "255" in table.notes[0]


def test_pickles_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}]))
    with pytest.raises(InputError, match="pickled"):
        read_table(tmp_path / "a.npy")


def test_huge_declared_sizes_are_refused(tmp_path, monkeypatch):
    with pytest.importorskip("h5py").File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("X", (10**6, 10**6), float, chunks=True)
    with (tmp_path / "a.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    save_npz(tmp_path / "a.npz", X=np.zeros(10**5))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    monkeypatch.setattr(limits, "MAX_BYTES", 10**5)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="too large"):
            read_table(path)


def test_a_workbook_follows_the_rules_of_text(tmp_path):
    day = datetime.datetime(2024, 1, 5)
    cells = [[], [None, "Prices"], [None, "x", "y", "day"], [None, 1.236, "2,5", day]]
    cells += [[None, 2, "#N/A", day], [None, "oops", 4, day], [None, 5, 6, day]]
    path = save_workbook(tmp_path / "a.xlsx", About=[["Made in", 2024]], Data=cells)
    table = read_table(path)
    assert shown(table)["x"] == ["1.236", "2", "", "5"]
    assert shown(table)["y"] == ["2.5", "", "4", "6"]
    assert table.column("day").kind == "date"
    assert "“oops” on row 6" in table.notes[-1]
    assert read_table(path, max_rows=2).rows == 2


def test_sheets(tmp_path):
    path = save_workbook(tmp_path / "a.xls", A=[["a"], [1], [2]], B=[["b,c"], ["3,4"]])
    assert sheet_names(path) == ["A", "B"]
    assert shown(read_table(path)) == {"a": ["1", "2"]}
    for sheet in "B", "b", "2", 2:
        assert shown(read_table(path, ReadOptions(sheet=sheet))) == {"b": ["3"], "c": ["4"]}
    with pytest.raises(InputError, match="A, B") as raised:
        read_table(path, ReadOptions(sheet="3"))
    assert raised.value.option == "sheet"
    path.write_text("a\tb\n1\t2\n")
    assert (sheet_names(path), shown(read_table(path))) == ([], {"a": ["1"], "b": ["2"]})


def test_opendocument(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>" for a, b in X)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    assert shown(read_table(tmp_path / "a.ods")) == {"col1": XY["x1"], "col2": XY["x2"]}


def test_parquet(tmp_path):
    more = {"id": [1, 2, 3], "day": [datetime.date(2024, 1, 5)] * 3, "list": [[1], [2], [3]]}
    pl.DataFrame(FIELDS | more).write_parquet(tmp_path / "a[1].parquet")
    table = read_table(tmp_path / "a[1].parquet")
    assert shown(table) == SHOWN | {"id": ["1", "2", "3"], "day": ["2024-01-05"] * 3}
    assert table.column("id").identifier
    assert "list" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(FIELDS).replace("null,", "NaN,"),
        json.dumps({"count": 3, "data": RECORDS}, indent=1),
        "\n".join(map(json.dumps, RECORDS)),
        *(pd.DataFrame(FIELDS).to_json(orient=way) for way in ["columns", "index", "split"]),
    ],
)
def test_json(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    assert shown(read_table(tmp_path / "a.json")) == SHOWN


def test_arff(tmp_path):
    head = "% it's\n@RELATION r\n@attribute 'size' real\n@attribute town string\n@data\n"
    (tmp_path / "a.arff").write_text(head + "1.236,Köln\n% x\n?, 'New York'\n3,?\n", "utf-8")
    assert shown(read_table(tmp_path / "a.arff")) == SHOWN
    (tmp_path / "a.arff").write_text(head + "1,a\n2,b,c\n")
    with pytest.raises(InputError, match="Line 7"):
        read_table(tmp_path / "a.arff")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "Cannot read"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"PK\x03\x04cut", "damaged"),
        (b'{"a": 1}\n{"a": ', "line 2"),
    ],
)
def test_unusable_files(tmp_path, data, words):
    if data is not None:
        (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(InputError, match=words):
        read_table(tmp_path / "a.csv")


@pytest.mark.parametrize("y", [Y, Y[None], Y[:, None], list(Y), pd.Series(Y), pl.Series(Y)])
@pytest.mark.parametrize("make", [np.array, np.ndarray.tolist, pd.DataFrame])
def test_arrays_in_memory(make, y):
    assert shown(table_from_arrays(make(X), y)) == XY


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pl.DataFrame, lambda f: pd.DataFrame(f).convert_dtypes()]
)
def test_frames(make):
    table = table_from_arrays(make(FIELDS), pd.Series([True, False, True], name="size"))
    assert shown(table) == SHOWN | {"size_2": ["1", "0", "1"]}


def test_arrays_are_copied():
    assert not np.shares_memory(table_from_arrays(Y).column("x1").values, Y)


@pytest.mark.parametrize(
    ("features", "target", "words"),
    [
        (X.T, Y, "Transpose"),
        (X, X, "one value for each row"),
        ([[1, 2], [3]], None, "differ in length"),
        ({"a": [1], "b": [1, 2]}, None, "has 2 values"),
        ([], [], "no rows"),
        (None, None, "rows and columns"),
        (X * 1j, None, "real numbers"),
        ([1j, 2j], None, "real numbers"),
    ],
)
def test_bad_arrays(features, target, words):
    with pytest.raises(InputError, match=words):
        table_from_arrays(features, target)


def test_summary():
    table = table_from_columns("t", {"a": [1.7e308] * 2, "b": [None] * 2, "c": ["u", np.nan]})
    assert summarise(table)["columns"] == [
        {"name": "a", "kind": "number", "missing": 0}
        | dict.fromkeys(["mean", "min", "max"], 1.7e308),
        {"name": "b", "kind": "number", "missing": 2} | dict.fromkeys(["mean", "min", "max"]),
        {"name": "c", "kind": "text", "missing": 1, "levels": 1},
    ]


def test_numbers_need_no_reading_library():
    code = (
        "import sys, gdviz.data.reading as r; r.table_from_columns('t', {'a': [1, None]}); "
        "print(*{'polars', 'chardet', 'h5py', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []


@pytest.mark.parametrize("shape", [(3,), (3, 1), (3, 2)])
@pytest.mark.parametrize("order", "CF")
def test_a_table_shares_nothing_with_the_users_arrays(shape, order):
    X, y = np.full(shape, np.inf, order=order), np.full(3, np.inf)
    table = table_from_arrays(X, y)
    assert np.isinf(X).all() and np.isinf(y).all()
    assert not any(np.shares_memory(c.values, given) for c in table.columns for given in (X, y))
