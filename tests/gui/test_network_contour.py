"""A network in the contour, and a run with checkpoints in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from gdviz.engine.analysis.presets import PRESETS
from gdviz.engine.experiment.viewing import END
from gdviz.engine.runs import checkpoints
from gdviz.engine.runs.recording import finish


@pytest.mark.parametrize("name", [name for name in PRESETS if PRESETS[name].needs_network])
def test_networks_have_their_own_comparisons(less_work, launch, settle, name):
    window = launch(example="xor", iterations=40)
    window.store.show_page("contour")
    window.commands[f"compare_{name}"].trigger()
    state = settle(window)
    assert len({state.experiment.for_run(run).value(name) for run in state.experiment.runs}) > 2
    assert state.message is None and state.side_by_side == (name != "init_seed")


def test_a_click_starts_the_network_that_is_shown_there(launch, settle, qtbot, pixel):
    window = launch(example="xor", iterations=200)
    window.store.show_page("contour")
    trace, contour = settle(window).results.trace, window.page("contour")
    assert f"{contour.plane.share:.0%} of the movement" in contour.headline().text
    assert not window.commands["swarm_0"].isEnabled()
    place = pixel(contour, contour.plane.project(trace.path[60]))
    qtbot.mouseClick(contour.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert settle(window).results.trace.costs[0] == pytest.approx(trace.costs[60], rel=0.05)


def test_only_a_chosen_iteration_is_made_again(launch, settle, qtbot, monkeypatch):
    usual, made = checkpoints.MAX_FOR_A_RUN, []
    monkeypatch.setattr(checkpoints, "MAX_FOR_A_RUN", 5000)
    monkeypatch.setattr("gdviz.engine.analysis.results.QUICK_TO_RECALL", 0)
    monkeypatch.setattr("gdviz.engine.analysis.pacing.WHOLE", 0.5)
    window = launch(example="xor", iterations=500, optimizer="momentum")
    window.player.seek(END)
    trace, after = settle(window).results.trace, checkpoints.Checkpoints._after
    monkeypatch.setattr(
        checkpoints.Checkpoints, "_after", lambda one, now: made.append(now.t) or after(one, now)
    )
    for page in ("contour", "weights", "slope"):
        window.store.show_page(page)
        settle(window)
    window.player.play(True)
    qtbot.waitUntil(lambda: not window.store.state.playing)
    assert window.store.state.t == 500 and not made
    monkeypatch.setattr(checkpoints, "MAX_FOR_A_RUN", usual)
    whole = finish(trace.plan)
    for move, t in ((lambda: window.player.seek(345), 345), (lambda: window.player.step(-1), 344)):
        move()
        qtbot.waitUntil(lambda t=t: window.store.state.t == t)
        assert np.array_equal(settle(window).parameters(trace), whole.path[t])
    assert 0 < len(made) < 64
