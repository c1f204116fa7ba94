"""The bars of the Features page, against fits on standardised columns."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from sklearn.datasets import load_iris
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.preprocessing import scale as standardised

from gdviz.engine.experiment.viewing import END
from gdviz.gui.export.figure import views_for
from tests.gui.alone import PICTURE, exported, finished, page_alone

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3)) * [1000, 0.01, 1]
Y = X @ [0.005, 100, -3] + 0.1 * RANDOM.normal(size=60)  # the smallest weight matters most


@pytest.fixture
def shown(qtbot):
    def show(*args, cursor=END, **options):
        return page_alone(qtbot, "bars", finished(*args, cursor=cursor, **options), PICTURE)

    return show


@pytest.mark.parametrize("scale", ["none", "minmax", "zscore"])
def test_the_bars_are_the_same_whatever_the_scaling(scale, shown):
    view = shown(X, Y, scale=scale, optimizer="newton")
    expected = LinearRegression().fit(standardised(X), Y).coef_
    assert view.bars.lengths == pytest.approx(expected) and list(view.rows) == [0, 2, 1]
    assert view.bars.goal == pytest.approx(expected) and not view.bars.notes()
    assert f"lowers the prediction by {-expected[2]:.3g}" in view.tip(view.rows[2].center())

    image = view.grab().toImage()
    colours = [
        [QColor(image.pixel(x, int(row.center().y()))) for x in range(image.width())]
        for row in view.rows.values()
    ]
    drawn = [
        sum(np.sign(c.red() - c.blue()) for c in row if c.saturation() > 150 and c.value() > 190)
        for row in colours
    ]
    assert np.array(drawn) / drawn[0] == pytest.approx(expected[[0, 2, 1]] / expected[0], abs=0.04)


def test_the_bars_move_and_their_order_stays(shown):
    view, seen = shown(example="longley", iterations=300, cursor=0), set()
    order = list(view.rows)
    for cursor in (1, 10, 300):
        view.store.set(cursor=cursor, playing=True)
        view.grab()
        seen.add(view.bars.lengths.tobytes())
        assert list(view.rows) == order
    assert len(seen) == 3 and "move together" in view.accessibleDescription()


def test_l1_leaves_exact_zeros(shown):
    view = shown(X, Y, l1=90)
    expected = Lasso(90 / 60, tol=1e-12).fit(standardised(X), Y).coef_
    assert view.bars.lengths == pytest.approx(expected, abs=1e-3)
    assert view.bars.unused.tolist() == (expected == 0).tolist() == [False, True, False]
    assert "1 of 3 features at exactly 0" in view.bars.notes()[0]


def test_many_classes_show_the_widest_gap_and_who_gains(shown):
    iris = load_iris()
    names = iris.target_names[iris.target]
    bars = shown(iris.data, names, l2=1, optimizer="newton").bars
    W = LogisticRegression(tol=1e-10).fit(standardised(iris.data), names).coef_
    assert bars.lengths == pytest.approx(np.ptp(W, axis=0), abs=1e-3)
    assert [bars.favoured(j) for j in range(4)] == W.argmax(axis=0).tolist()


def test_a_category_is_compared_with_its_first_value(shown):
    table = {"x": [1, 2, 3, 4, 5, 6], "kind": [*"ababba"], "y": [1, 12, 3, 14, 15, 6]}
    view = shown(table, target="y", features=["x", "kind"], optimizer="newton")
    tip = view.tip(view.rows[1].center())
    assert tip.startswith("kind=b (vs a)\nCompared with a, it raises the prediction by 10,")


def test_a_diverged_run_says_so_and_exports(shown, tmp_path):
    view = shown(X, Y, lr=1e100)
    assert "diverges" in view.bars.notes()[0]
    assert "too large" in exported(tmp_path / "bars.svg", view.state, "bars").read_text("utf-8")


def test_what_does_not_fit_is_counted_and_scrolled_to(shown, tmp_path):
    view = shown(RANDOM.normal(size=(8, 200)), np.arange(8.0), iterations=20)
    assert " of 200." in exported(tmp_path / "bars.svg", view.state, "bars").read_text("utf-8")
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QPointF(), QPointF(), QPoint(), QPoint(0, -100_000)
    view.wheelEvent(QWheelEvent(*turn, *buttons, Qt.ScrollPhase.NoScrollPhase, False))
    view.grab()
    assert list(view.rows)[-1] == np.abs(view.bars.goal).argmin()


def test_one_feature_has_no_bars():
    assert "bars" not in views_for(finished(example="homes", iterations=0))
