"""Experiments that gdviz 0.1 saved, linked to files that today's rules read differently."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import gdviz
from gdviz.common.errors import InputError
from gdviz.engine.result import solve
from gdviz.engine.saving import DataNotFound, load_document, save_document, storage

FOLDER = Path(__file__).with_name("version-1-linked")
COSTS = [  # as that release gave them
    ("row-names.txt", 737.1954896742359),
    ("types.tab", 6.435132333162904),
    ("counts.csv", 0.23300836528551275),
    ("merged.csv", 7.492752162153128),
    ("gap.csv", 3.971195470101191),
    ("libsvm.txt", 3.2848983634062505),
    ("percent.xlsx", 3.8497188299611103),
]


@pytest.mark.parametrize(("name", "cost"), COSTS)
def test_the_numbers_are_kept_also_when_saved_again(tmp_path, monkeypatch, name, cost):
    saved = (FOLDER / name).with_suffix(".gdviz")
    document = load_document(saved, use_changed_data=True)
    assert not document.changes
    with suppress(InputError):  # LIBSVM is refused today
        today = gdviz.load(FOLDER / name)
        assert storage.digest(today) != storage.digest(document.experiment.table)
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 0)
    assert save_document(tmp_path / "again.gdviz", document).samefile(FOLDER / name)
    for result in solve(document.experiment), gdviz.fit(tmp_path / "again.gdviz"):
        assert result.costs[-1] == pytest.approx(cost, rel=1e-12)


def test_a_file_that_did_change_is_still_noticed(tmp_path):
    shutil.copy(FOLDER / "row-names.gdviz", tmp_path)
    (tmp_path / "row-names.txt").write_text((FOLDER / "row-names.txt").read_text() + '"11" 1 2\n')
    with pytest.raises(DataNotFound, match="changed"):
        load_document(tmp_path / "row-names.gdviz")
