import numpy as np
import pytest

from gdviz.engine.experiment.opening import open_experiment
from gdviz.gui.background.tasks import TaskRunner
from gdviz.teaching.races import closed_form, loops, timing
from tests.gui.alone import edit, finished, page_alone

X = np.arange(6.0)
SOURCES = {
    "linear": {"source": X, "y": 2 * X + 1},
    "logistic": {"source": X, "y": X % 2},
}


@pytest.fixture
def opened(qtbot, monkeypatch):
    monkeypatch.setattr(timing, "STEADY", 0)
    monkeypatch.setattr(loops, "SIZES", [10, 100])
    monkeypatch.setattr(closed_form, "FEATURES", (1, 5))

    def opened(page, source):
        panel = page_alone(qtbot, page, finished(**SOURCES[source]))
        TaskRunner(panel.store)
        return panel

    return opened


def race(qtbot, panel):
    panel.race.click()
    assert not panel.race.isEnabled()
    qtbot.waitUntil(panel.race.isEnabled)
    assert not panel.grab().isNull()


@pytest.mark.parametrize("source", SOURCES)
def test_the_loop_is_shown_and_raced(qtbot, opened, source):
    panel = opened("loops", source)
    assert "= 24" in panel.outcome.text()
    panel.subject.show_value("gradient")
    panel.subject.chosen.emit("gradient")
    assert all(("sigmoid" in code.text()) == (source == "logistic") for code in panel.code)
    race(qtbot, panel)
    assert "agree" in panel.outcome.text()
    assert list(panel.plot.lines) == ["for-loop", "vectorized"]


def test_other_data_clears_the_race(qtbot, opened):
    panel = opened("loops", "linear")
    race(qtbot, panel)
    edit(panel, lambda _: open_experiment(**SOURCES["logistic"]))
    qtbot.waitUntil(lambda: not panel.plot.lines)
    assert "Both give" not in panel.outcome.text()


def test_the_exact_answer_stands_beside_the_descents(qtbot, opened):
    panel = opened("normal", "linear")
    model = panel.answers.model()
    exact, descent, gap = (model.cells.cell(1, column) for column in range(3))
    assert (exact, descent, gap) == pytest.approx((2, 2, abs(exact - descent)), 1e-4)
    race(qtbot, panel)
    assert "On your data" in panel.outcome.text()
    edit(panel, lambda experiment: experiment.with_method(lr=0.01))
    qtbot.waitUntil(lambda: "On your data" not in panel.outcome.text())


def test_it_says_why_there_is_no_closed_form(qtbot, opened):
    panel = opened("normal", "logistic")
    assert "no closed form" in panel.explanation.text()
    assert panel.answers.isHidden()
    race(qtbot, panel)
    assert list(panel.plot.lines) == ["exact", "descent"]
