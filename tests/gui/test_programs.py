"""A learner's program in the window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from gdviz.engine.experiment.editing import with_choices
from gdviz.engine.saving import load_document, save_document
from gdviz.gui.dialogs.asking import Answer
from gdviz.gui.layout.pages import GROUPS
from tests.programs import samples

WRONG, LINE = samples.changed(samples.LOOPS, "b = b - alpha", "b = b + alpha")


@pytest.fixture
def drop(user, qtbot, tmp_path):
    def drop(window, answer=Answer.Yes, folder=None, **programs):
        data, paths = QMimeData(), [tmp_path / f"{name}.py" for name in programs]
        for path, text in zip(paths, programs.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        data.setUrls([QUrl.fromLocalFile(path) for path in ([folder] if folder else paths)])
        user.answers.append(answer)
        how = (
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        window.dropEvent(QDropEvent(QPointF(), *how))
        qtbot.waitUntil(lambda: not user.answers)
        return paths[0]

    return drop


@pytest.fixture
def said(qtbot, settle):
    def wait(window, words):
        qtbot.waitUntil(
            lambda: words in getattr(window.store.state.programs, "on_data", ""), timeout=60_000
        )
        return settle(window)

    return wait


@pytest.fixture
def window(launch):
    return launch(example="homes", iterations=30)


def test_their_descent_is_a_run_that_follows_the_file(window, drop, said, settle, tmp_path):
    drop(window, Answer.Cancel, mine=WRONG)
    assert settle(window).programs is None

    path = drop(window, mine=WRONG)
    ours, theirs = said(window, "at step 1, where b").results.traces
    assert ours.plan.segment.lr == 0.05
    assert theirs.path[1] == pytest.approx(ours.path[0] - [0.05, -0.05] * ours.gradients[0])
    (lit,) = window.page("code").code.extraSelections()
    assert lit.cursor.block().text().split(maxsplit=1) == [str(LINE), "b = b + alpha * db"]
    for page in ("step", "result", "standings", "sweep", "slope"):
        window.store.select_run(1)
        window.store.show_page(page)
        assert not settle(window).results.findings
    window.store.select_run(0)

    path.write_text(samples.LOOPS)
    state = said(window, "the same as")
    assert state.programs.shown.verdict
    np.testing.assert_allclose(*(trace.path[:100] for trace in state.results.traces))
    save_document(tmp_path / "a.gdviz", state.document)
    assert load_document(tmp_path / "a.gdviz").experiment.runs == state.experiment.runs
    assert "compute_cost" not in (tmp_path / "a.gdviz").read_text()

    window.commands["clear_program"].trigger()
    assert len(settle(window).experiment.runs) == 1


def test_a_folder_gets_a_table_whose_rows_can_be_clicked(launch, drop, said, qtbot, tmp_path):
    window = launch(example="iris", iterations=30)
    programs = {"class/ann/hw": samples.LOOPS, "class/bob/hw": samples.ESTIMATOR}
    drop(window, folder=tmp_path / "class", **programs)
    assert len(said(window, "it does linear regression").experiment.runs) == 1
    table = window.page("code").table
    names = [table.model().headerData(row, Qt.Orientation.Vertical) for row in (0, 1)]
    assert [Path(name).as_posix() for name in names] == ["ann/hw.py", "bob/hw.py"]
    place = table.visualRect(table.model().index(1, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    state = said(window, "the same as")
    assert state.experiment.runs[1].name == "hw.py"
    assert state.results.findings[0].code == "ill-conditioned"  # as it does not scale its features

    window.store.edit(lambda e: with_choices(e, features=["petal width"]))
    qtbot.waitUntil(
        lambda: [t.path.shape for t in window.store.state.results.traces] == [(31, 2)] * 2,
        timeout=60_000,
    )


def test_a_wrong_program_is_compared_under_its_own_convention(window, drop, said, monkeypatch):
    """Even if its run arrives during an edit that leaves the plan the same."""
    deliver, edits = window.programs._job._on_result, [replace]

    def during_an_edit(comparison):
        if edits:
            window.store.adjust(edits.pop())
            assert not window.store.state.settled
        deliver(comparison)

    monkeypatch.setattr(window.programs._job, "_on_result", during_an_edit)
    text = samples.LOOPS.replace("compute_cost", "unused").replace("error = np", "error = 2 * np")
    text = text.replace("+ b - y[i]\n", "+ 2 * b - 2 * y[i]\n").replace("b - alpha", "b + alpha")
    drop(window, mine=text)
    ours, theirs = said(window, "where b").results.traces
    assert ours.plan.segment.lr == 0.1 and theirs.path[1, 0] == pytest.approx(ours.path[1, 0])
    assert not edits


def test_every_tab_of_the_drawer_fits_a_laptop(window, drop, said, settle):
    drop(window, mine=WRONG)
    state = said(window, "at step 1, where b")
    for page in (page for page in GROUPS["drawer"] if page.applies(state)):
        window.store.show_page(page.name)
        settle(window)
        assert window.minimumSizeHint().width() <= 1280, page.name
