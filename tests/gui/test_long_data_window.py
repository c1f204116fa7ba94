"""On many rows the window takes short cuts. It says so, and its numbers stay true."""

import threading

import numpy as np
import pytest

from gdviz.common.number_style import printed
from gdviz.engine.analysis import results
from gdviz.engine.runs import measuring
from gdviz.engine.sweeps import rates
from gdviz.gui.panels.result.tables import weight_cells

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=6000)
Y = (X + RANDOM.logistic(size=6000) > 0).astype(int)


def test_a_sweep_says_that_its_first_picture_is_from_a_sample(launch, qtbot, settle, monkeypatch):
    seen, run = threading.Event(), rates._run

    def waits_on_all_rows(plan, *given):
        assert plan.landscape.rows < len(X) or seen.wait(30)
        return run(plan, *given)

    monkeypatch.setattr(rates, "_run", waits_on_all_rows)
    monkeypatch.setattr(rates, "FIRST_WORK", 1e6)
    window = launch(X, Y, iterations=5)
    window.store.show_page("sweep")
    view = window.page("sweep")
    qtbot.waitUntil(lambda: view.picture is not None)
    assert "from a sample of 200 rows" in view.headline().text
    seen.set()
    settle(window)
    assert view.headline().text.startswith("The cost ends lowest")


def test_a_swarm_says_that_it_uses_a_sample(launch, settle):
    window = launch(X, Y, iterations=3)
    window.commands["swarm_1024"].trigger()
    settle(window)
    assert "The swarm uses a sample of 1,525 rows" in window.page("contour")._captions()


@pytest.mark.parametrize("quick", [3e7, 0], ids=["at once", "in a task"])
def test_a_cost_between_measured_iterations_is_the_true_one(launch, settle, monkeypatch, quick):
    monkeypatch.setattr(measuring, "MAX_WORK", 0)
    monkeypatch.setattr(results, "QUICK_TO_RECALL", quick)
    window = launch(X, Y, scale="none", batch_size=10, iterations=300)
    window.player.go_to_end()
    trace = settle(window).results.trace
    t = int(np.setdiff1d(np.arange(200, 300), trace.measured)[0])
    window.store.show_page("result")
    window.player.seek(t)
    assert settle(window).t == t
    w, b = trace.path[t]
    true = np.logaddexp(0, (1 - 2 * Y) * (w * X + b)).mean()
    assert printed(trace.costs[t]) != printed(true)
    assert f"cost J = {printed(true, padded=True)} " in window.page("cost")._reading()
    assert weight_cells(trace, t, "now").cell(2, 0) == pytest.approx(true, rel=1e-12)
    assert f"cost J = {printed(true)}," in window.page("contour").accessibleDescription()


@pytest.mark.parametrize("model", ["logistic", "softmax"])
def test_every_view_draws_a_run_with_few_measured_costs(launch, settle, monkeypatch, model):
    monkeypatch.setattr(measuring, "MAX_WORK", 0)
    wide = np.column_stack([X, np.roll(X, 1) + X, np.roll(X, 2)])
    window = launch(wide, Y, model=model, batch_size=4, iterations=200, validation=0.1)
    window.player.seek(157)
    for page in ("surface", "slope", "weights", "step", "contour"):
        window.store.show_page(page)
        trace = settle(window).results.trace
    assert not trace.is_measured(157) and window.page("contour").plane.levelling


@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
def test_a_summary_of_some_rows_says_so(launch, model):
    window = launch(
        np.column_stack([X, np.roll(X, 1), np.roll(X, 2)]), Y, model=model, iterations=1
    )
    picture = window.page("fit").picture
    assert f"a sample: {len(picture.shown):,} of 6,000 rows" in picture.scales[0].title


def test_the_slope_of_a_logistic_run_that_blows_up_is_along_its_named_weight(launch, settle):
    x, y = np.column_stack([X[:200], X[200:400]]), Y[:200]
    window = launch(x, y, scale="none", lr=300, iterations=50)
    window.store.show_page("slope")
    trace = settle(window).results.trace
    w, costs = window.page("slope")._curve.points(trace, trace.path[0])[0].T
    assert trace.status == "diverged"
    true = np.logaddexp(0, np.outer(w, (1 - 2 * y) * x[:, 0])).mean(axis=1)
    assert costs == pytest.approx(true, rel=1e-4)
