"""Data that came as images knows it, and keeps knowing it."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import scipy.io

import gdviz
from gdviz.common.errors import InputError
from gdviz.data.edits import add_row, delete_row, type_cells
from gdviz.data.reading import table_from_arrays, table_from_columns
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.saving import load_document, save_document, storage
from gdviz.engine.saving.label import Label
from gdviz.engine.saving.shelf import Shelf

COLOUR = np.random.default_rng(0).integers(0, 256, (12, 4, 5, 3), dtype=np.uint8)
GREY, Y = COLOUR[..., 0], np.arange(12) % 2


def pictures(table):
    images = np.zeros((table.rows, *table.image_shape))
    for column in table.columns:
        if column.pixel:
            images[:, *column.pixel[:3]] = column.values * column.pixel.divisor
    return images.round()


def write(path, X):
    if path.suffix == ".h5":
        with pytest.importorskip("h5py").File(path, "w") as file:
            file.update({"X": X, "y": Y})
    elif path.suffix == ".mat":
        scipy.io.savemat(path, {"X": np.moveaxis(X, 0, -1), "y": Y})
    else:
        np.savez(path, X=X, y=Y)
    return path


LAYOUTS = [
    (COLOUR, COLOUR),
    (COLOUR.transpose(0, 3, 1, 2), COLOUR),
    (GREY, GREY[..., None]),
    (GREY[:, None], GREY[..., None]),
]


@pytest.mark.parametrize(
    ("source", "layout"),
    [*product(["d.npz", "d.h5", np.array, np.ndarray.tolist], LAYOUTS), ("d.mat", LAYOUTS[0])],
)
def test_arrays_keep_each_pixel_in_its_place(tmp_path, source, layout):
    X, expected = layout
    if callable(source):
        table = table_from_arrays(source(X), Y)
    else:
        table = gdviz.load(write(tmp_path / source, X))
    np.testing.assert_array_equal(pictures(table), expected)


@pytest.mark.parametrize(
    ("names", "shape"),
    [
        ([f"pixel_{r}_{c}" for r in range(2) for c in range(3)], (2, 3, 1)),
        ([f"{r}x{c}" for r in (1, 2, 3) for c in (1, 2)], (3, 2, 1)),
        ([f"pixel{i}" for i in range(9)], (3, 3, 1)),
        ([f"Pixel {i}" for i in range(1, 10)], (3, 3, 1)),
        ([f"pixel{i}" for i in range(8)], None),
        ([f"x{i}" for i in range(9)], None),
        (["2x4", "4x4", "2x6", "4x6"], None),
        (["pixel1"], None),
        (["pixel_0_0", "pixel_999999_999999"], None),
    ],
)
def test_names_tell_only_of_a_whole_image(tmp_path, names, shape):
    row = ",".join(map(str, range(len(names))))
    (tmp_path / "d.csv").write_text(f"label,{','.join(names)}\n0,{row}\n1,{row}\n")
    table = gdviz.load(tmp_path / "d.csv")
    assert table.image_shape == shape
    if shape:
        assert pictures(table)[0].ravel().tolist() == list(range(len(names)))


def test_a_plain_table_is_no_image():
    assert table_from_columns("t", {"x": [1, 2], "y": [3, 4]}).image_shape is None
    with pytest.raises(InputError, match="N × H × W"):
        gdviz.fit(np.zeros((12, 4, 5, 6)), Y)


def test_images_fit_and_predict_as_their_rows_do():
    rows = COLOUR.reshape(12, -1)
    result, flat = gdviz.fit(COLOUR, Y, iterations=5), gdviz.fit(rows, Y, iterations=5)
    for X in (COLOUR, COLOUR.transpose(0, 3, 1, 2), COLOUR.astype(float), rows):
        np.testing.assert_allclose(result.predict(X), flat.predict(rows))
    np.testing.assert_allclose(result.predict(COLOUR[3]), flat.predict(rows[3]))
    with pytest.raises(InputError, match="4 × 5 × 3"):
        result.predict(COLOUR.transpose(0, 2, 1, 3))


def test_bytes_to_predict_for_are_divided_as_the_files_were(tmp_path):
    result = gdviz.fit(path := write(tmp_path / "d.npz", COLOUR), iterations=5)
    for X in (COLOUR, COLOUR / 255):
        np.testing.assert_allclose(result.predict(X), result.predict(gdviz.load(path)))


def test_edits_keep_the_image():
    table = add_row(delete_row(table_from_arrays(GREY, Y), 0), 0, {})
    assert type_cells(table, 0, 0, [["7"]]).image_shape == (4, 5, 1)


@pytest.mark.parametrize("stored", ["embedded", "linked", "beside"])
def test_saved_files_and_shelves_keep_the_image(tmp_path, monkeypatch, stored):
    if stored != "embedded":
        monkeypatch.setattr(storage, "MAX_EMBEDDED", 1)
    document = open_document(write(tmp_path / "d.npz", COLOUR))
    document = replace(document, data_file=None) if stored == "beside" else document
    save_document(saved := tmp_path / "e.gdviz", document)
    assert json.loads(saved.read_text("utf-8"))["data"]["stored"] == stored
    Shelf(tmp_path / "shelf").put(document, Label("d", 1, 0, set_up=True))
    for opened in (load_document(saved), Shelf(tmp_path / "shelf").take(document.data_file)):
        np.testing.assert_array_equal(pictures(opened.experiment.table), COLOUR)


def test_the_digest_is_of_the_numbers_alone():
    images, rows = table_from_arrays(GREY, Y), table_from_arrays(GREY.reshape(12, -1), Y)
    assert storage.digest(images) == storage.digest(rows)
