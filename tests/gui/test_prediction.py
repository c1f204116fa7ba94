"""The Prediction page, against scikit-learn and sums done by hand."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from shiboken6 import isValid
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from gdviz.engine.experiment.editing import with_choices
from gdviz.gui.panels.presenting import PresentingControls
from gdviz.gui.widgets.inputs import Choice
from tests.gui.alone import edit, finished, page_alone

X, Y = load_iris(return_X_y=True)
EXACT = {"scale": "none", "optimizer": "newton"}


@pytest.fixture
def opened(qtbot):
    return lambda state: page_alone(qtbot, "predict", state)


@pytest.fixture
def type_in(qtbot):
    def type_values(panel, *texts):
        for field, text in zip(panel.form.inputs.values(), texts, strict=False):
            field.selectAll()
            qtbot.keyClicks(field, text)

    return type_values


@pytest.fixture
def flats(tmp_path):
    """price = 2 × area + days since 1 March + 50 if it is a town house."""
    rows = [(1, 30, "flat"), (4, 90, "town house"), (9, 45, "flat"), (13, 70, "town house")]
    rows += [(20, 60, "flat"), (25, 35, "flat"), (28, 80, "flat")]
    lines = [f"{d:02}/03/2024,{a},{k},{2 * a + d - 1 + 50 * (k != 'flat')}" for d, a, k in rows]
    (path := tmp_path / "flats.csv").write_text("\n".join(["sold,area,kind,price", *lines]))
    return finished(path, target="price", features=["sold", "area", "kind"], optimizer="newton")


def test_it_starts_with_typical_values_and_takes_dates_and_categories(flats, opened, type_in):
    panel = opened(flats)
    sold, area, kind = panel.form.inputs.values()
    assert (sold.text(), area.text(), kind.currentText()) == ("2024-03-13", "60", "flat")
    assert "typical" in panel.source.text() and "from 30 to 90" in area.toolTip()
    assert isinstance(kind, Choice) and panel.answer.text() == "132"
    type_in(panel, "2024-03-05", "50")
    kind.activated.emit(1)
    assert panel.answer.text() == "154" and not panel.note.isVisible()


def test_a_value_out_of_range_is_noted_and_a_bad_one_gives_no_answer(flats, opened, type_in):
    type_in(panel := opened(flats), "01/03/2024", "500")
    assert panel.answer.text() == "1,000"
    assert "“area” is outside the training range, from 30 to 90" in panel.note.text()
    type_in(panel, "01/03/2024", "big")
    assert panel.answer.text() == "?" and "“big” is not a number" in panel.note.text()
    panel.typical.click()
    assert panel.answer.text() == "132" and not panel.note.isVisible()


def test_the_selected_row_fills_the_form(flats, opened):
    panel = opened(flats)
    assert not panel.from_row.isEnabled()
    panel.store.set(row=1)
    panel.from_row.click()
    assert panel.answer.text() == "233" and panel.form.inputs[2].currentText() == "town house"
    assert panel.source.text() == "Row 2, whose actual price is 233."


@pytest.mark.parametrize(
    "text",
    ["2024-03-05\t50\ttown house\r\n", "2024-03-05, 50, town house", "5/3/2024,50,town house,9"],
)
def test_a_whole_row_can_be_pasted_into_a_field(text, flats, opened, qtbot):
    panel = opened(flats)
    QGuiApplication.clipboard().setText(text)
    qtbot.keySequence(panel.form.inputs[1], QKeySequence.StandardKey.Paste)
    assert panel.answer.text() == "154"
    QGuiApplication.clipboard().setText("1 2")
    panel.paste.click()
    assert "holds 2 values, and the model needs 3" in panel.note.text()


def test_it_says_which_iteration_and_keeps_the_values(opened, type_in):
    panel = opened(finished([1, 2, 4], [3, 5, 9]))
    type_in(panel, "10")
    assert panel.answer.text() == "21" and panel.when.text().startswith("At the end of the run")
    panel.store.set(cursor=1)
    assert panel.answer.text() != "21" and panel.when.text() == "At iteration 1."
    panel.to_end.click()
    edit(panel, lambda e: with_choices(e, degree=2, optimizer="newton"))
    assert panel.form.inputs[0].text() == "10" and panel.answer.text() == "21"


def test_a_diverged_run_is_not_to_be_trusted(opened):
    panel = opened(finished(example="homes", lr=50))
    assert panel.note.property("role") == "error" and "diverged" in panel.when.text()


def test_many_classes_answer_by_name(opened, type_in):
    names = load_iris().target_names[Y]
    panel = opened(finished(X, names, model="softmax", l2=1, **EXACT))
    type_in(panel, "6", "3", "4.5", "1.5")
    theirs = LogisticRegression(tol=1e-10, solver="newton-cg").fit(X, names)
    chance = theirs.predict_proba([[6, 3, 4.5, 1.5]])[0, 1]
    assert panel.answer.text() == "versicolor"
    assert panel.chances.accessibleDescription().startswith(f"versicolor: {chance:.1%}")


def test_two_classes_follow_the_threshold(opened, type_in):
    state = finished(X[:, 2], (Y == 2).astype(int), model="logistic", l2=1, **EXACT)
    type_in(panel := opened(state), "5.1")
    assert panel.answer.text() == "1"
    edit(panel, lambda e: with_choices(e, threshold=0.9))
    assert panel.answer.text() == "0" and "90%" in panel.when.text()


def test_thousands_of_features_are_found_by_name_or_pasted(opened, qtbot):
    wide = np.random.default_rng(0).normal(size=(6, 1200))
    state = finished(wide, np.arange(6.0), scale="none", iterations=5)
    panel = opened(state)
    assert len(panel.form.inputs) == 100 and "100 of 1,200" in panel.source.text()
    QGuiApplication.clipboard().setText("\t".join(map(repr, wide[4].tolist())))
    qtbot.mouseClick(panel.paste, Qt.MouseButton.LeftButton)
    *w, b = state.results.trace.path[-1]
    assert float(panel.answer.text()) == pytest.approx(wide[4] @ w + b, rel=1e-5)
    qtbot.keyClicks(panel.search, "1199")
    assert [float(field.text()) for field in panel.form.inputs.values()] == [wide[4, 1198]]


def half_typed_while_presenting(window, settle, qtbot):
    window.store.show_page("predict")
    window.commands["present"].trigger()
    settle(window)
    field = window.findChild(PresentingControls).form.fields["lr"]
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "0.1")
    return field


def test_a_field_outlives_the_event_in_which_its_form_is_rebuilt(window, settle, qtbot):
    """Qt crashes if the field that is taking the keyboard is deleted."""
    half_typed_while_presenting(window, settle, qtbot)
    old = next(iter(window.page("predict").form.inputs.values()))
    window.commands["present"].trigger()
    assert isValid(old) and not old.isVisible()
    assert settle(window).experiment.run.method.lr == 0.1
    qtbot.waitUntil(lambda: not isValid(old))


def test_escape_takes_back_typing_before_it_ends_presenting(window, settle, qtbot):
    before = window.store.state.experiment
    field = half_typed_while_presenting(window, settle, qtbot)
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    assert window.store.state.presenting and field.text() == "0.58"
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    assert not settle(window).presenting and window.store.state.experiment is before
