"""Results come from the finished run until the user moves into it, and always say which."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, r2_score

import gdviz
from gdviz.engine.experiment.editing import with_choices
from gdviz.teaching.lessons import built_in
from tests.gui.alone import edit, finished, page_alone

X, Y = load_iris(return_X_y=True)


def shown(window):
    """The first weight's header and value, and the words under it."""
    window.store.show_page("result")
    panel = window.page("result")
    cells = panel.weights.model().cells
    return (
        cells.headers[0],
        cells.cell(0, 0),
        panel.when.text().replace(", in the file's units", ""),
    )


def test_a_result_comes_from_the_finished_run(launch, settle):
    window, result = launch([1, 2, 4], [3, 5, 9]), gdviz.fit([1, 2, 4], [3, 5, 9])
    end = "at the end", result.w[0], f"At the end of the run (iteration {result.iterations})."
    assert shown(window) == end
    window.player.seek(3)
    assert shown(window)[::2] == ("iteration 3", "At iteration 3.")
    window.player.restart()
    assert shown(window) == end
    window.commands["phases"].trigger()
    assert shown(window) == ("iteration 0", 0, "At iteration 0.")


def test_a_long_run_goes_on_to_its_end_while_the_result_is_on_show(launch, qtbot, monkeypatch):
    monkeypatch.setattr("gdviz.engine.analysis.results.LOOK_AHEAD", 1e-4)
    window = launch(example="iris", iterations=20_000)
    qtbot.wait(100)
    assert window.store.state.results.trace.status is None
    header, _, words = shown(window)
    assert header == "so far" and words.startswith("Still running: iteration")
    qtbot.waitUntil(lambda: "(iteration 20,000)" in shown(window)[2], timeout=60_000)
    assert window.store.state.cursor == 0


def test_a_diverged_run_says_so(opened):
    panel = opened(example="homes", lr=50)
    assert panel.weights.model().cells.headers[0] == "diverged" and "diverged" in panel.when.text()


def test_a_lesson_keeps_to_the_cursor(window, settle):
    window.teaching.open(next(iter(built_in())))
    settle(window)
    window.teaching.answer(None)
    assert shown(window)[::2] == ("iteration 0", "At iteration 0.")


@pytest.fixture
def opened(qtbot):
    return lambda *args, **options: page_alone(qtbot, "result", finished(*args, **options))


def table(grid):
    cells = grid.model().cells
    return [[cells.cell(i, j) for j in range(len(cells.headers))] for i in range(cells.rows)]


def test_many_classes(opened):
    panel = opened(X, Y, model="softmax", l2=1, scale="none", optimizer="newton")
    theirs = LogisticRegression(tol=1e-10, solver="newton-cg").fit(X, Y)
    assert panel.confusion.isVisible() and not panel.shift.isVisible()
    assert table(panel.confusion) == confusion_matrix(Y, theirs.predict(X)).tolist()
    panel.each_row.click()
    rows = np.array(table(panel.rows), dtype=float)
    assert panel.rows.isVisible() and (rows[:, 1] == theirs.predict(X)).all()
    assert rows[:, 2:] == pytest.approx(theirs.predict_proba(X), abs=1e-4)


def test_a_number_added_to_every_class_is_explained(opened):
    panel = opened(X[:, 0], Y, model="softmax", start=[1] * 6, iterations=5)
    assert panel.shift.isVisible()


def test_the_result_follows_the_threshold(opened):
    x, y = X[:, 2:3], (Y == 2).astype(int)
    panel = opened(x, y, model="logistic", l2=1, scale="none", optimizer="newton")
    edit(panel, lambda e: with_choices(e, threshold=0.9))
    said = LogisticRegression(tol=1e-10).fit(x, y).predict_proba(x)[:, 1] >= 0.9
    assert table(panel.confusion) == confusion_matrix(y, said).tolist()
    assert f"{np.mean(said == y):.1%}" in panel.quality.text()


def test_the_quality_suits_the_task_whatever_the_loss(opened):
    panel = opened(X[:, 2], X[:, 3], loss="huber", iterations=50)
    assert panel.quality.text().startswith(
        f"R² {r2_score(*np.array(table(panel.rows)).T):.4f}, RMSE"
    )
    y = (Y == 2).astype(int)
    panel = opened(X[:, 2], y, model="logistic", loss="squared", iterations=50)
    said = np.array(table(panel.rows), dtype=float)[:, 1] >= 0.5
    assert panel.quality.text().startswith(f"Accuracy {np.mean(said == y):.1%}")
