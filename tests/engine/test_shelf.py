"""A recovery copy gives the edited table back, and writes little more than the edits."""

import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdviz.data.edits import add_row, declare_missing, delete_row, set_values, type_cells
from gdviz.data.renaming import renamed
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.saving import DataChanged, patch, storage
from gdviz.engine.saving.label import Label, path_bytes
from gdviz.engine.saving.shelf import Shelf

ROWS = "x,town,z,y\n" + "".join(f"{k / 2},{'bdf'[k % 3]},{k % 5},{k * k}\n" for k in range(12))
EDITS = [
    lambda table, row: set_values(table, row, {"x": -0.0, "y": np.nan}),
    lambda table, row: type_cells(table, row, 1, [["ace"[row % 3]]]),
    lambda table, row: add_row(table, row, {"x": 0.1}),
    lambda table, row: declare_missing(table, "d" if row % 2 else "4"),
    lambda table, row: renamed(table, {table.columns[2].name: f"z{row}"}),
    delete_row,
    delete_row,
]


def opened(folder, **options):
    (path := folder / "d.csv").write_text(ROWS)
    return open_document(path, features="x", target="y", **options)


def put(shelf, document, table):
    label = Label("d", 1, 0, unsaved=True, edited=table.edited)
    label = replace(label, data_path=path_bytes(document.data_file))
    shelf.put(replace(document, experiment=replace(document.experiment, source=table)), label)


def recovered(shelf, **answers):
    return Shelf(shelf.folder).take(**answers).experiment.table


def copies(shelf):
    return [file.name for file in shelf.folder.glob("*.gdviz-data")]


@pytest.fixture(scope="module", autouse=True)
def every_table_is_large():
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(storage, "MAX_EMBEDDED", 0)
        yield


@pytest.fixture
def edited(tmp_path):
    """A shelf that holds one edit, the document as it was opened, and the edited table."""
    shelf, document = Shelf(tmp_path / "shelf"), opened(tmp_path)
    put(shelf, document, document.experiment.table)
    put(shelf, document, table := set_values(document.experiment.table, 0, {"y": 7}))
    return shelf, document, table


steps = st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 13)), min_size=1, max_size=5)


@settings(max_examples=20)
@given(steps, steps, st.booleans())
def test_edits_come_back_also_after_a_second_crash(tmp_path_factory, first, second, linked):
    folder = tmp_path_factory.mktemp("shelf")
    (held := folder / "held.csv").write_text(ROWS)
    shelf, document = Shelf(folder / "shelf"), opened(folder, validation=held)
    document = document if linked else replace(document, data_file=None)
    put(shelf, document, table := document.experiment.table)
    at_first = copies(shelf)
    for edits in first, second:
        for edit, row in edits:
            table = edit(table, row % table.rows)
        put(shelf, document, before := table)
        table = (shelf := Shelf(shelf.folder)).take().experiment.table
        assert storage.digest(table) == storage.digest(before)
        assert (table.notes, table.edited) == (before.notes, before.edited)
    assert copies(shelf) == at_first and len(at_first) == (0 if linked else 1)


def test_many_edits_become_one_new_copy(edited, monkeypatch):
    shelf, document, table = edited
    monkeypatch.setattr(patch, "MAX_CHANGES", 2)
    put(shelf, document, table := declare_missing(table, "4"))
    (copy,) = copies(shelf)
    put(shelf, document, table := delete_row(table, 3))
    assert copies(shelf) == [copy] and storage.digest(recovered(shelf)) == storage.digest(table)


@pytest.mark.parametrize("change", [os.remove, lambda path: path.write_text(ROWS + "1,b,1,1\n")])
def test_edits_stop_depending_on_a_file_that_changes(edited, change):
    shelf, document, table = edited
    change(document.data_file)
    for one in table, document.experiment.table, table:  # with an undo and a redo
        put(shelf, document, one)
    assert storage.digest(recovered(shelf)) == storage.digest(table)


def test_edits_go_only_to_the_data_that_they_were_made_in(edited, tmp_path):
    shelf, document, _ = edited
    old = document.data_file.rename(tmp_path / "old.csv")
    document.data_file.write_text(ROWS + "1,b,1,1\n")
    with pytest.raises(DataChanged, match="your edits"):
        recovered(shelf)
    assert recovered(shelf, use_changed_data=True).column("y").values[0] == 0
    assert recovered(shelf, located=old).column("y").values[0] == 7


def test_validation_rows_from_python_are_kept_with_the_edits(tmp_path):
    shelf, document = Shelf(tmp_path / "shelf"), opened(tmp_path, validation=([1, 2], [3, 4]))
    put(shelf, document, document.experiment.table)
    put(shelf, document, table := delete_row(document.experiment.table, 0))
    assert storage.digest(recovered(shelf)) == storage.digest(table)
