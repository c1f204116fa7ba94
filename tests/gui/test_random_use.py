"""Every action, in any order, also while work is running.

GDVIZ_ACTIONS sets a longer run, and GDVIZ_SEED its first seed. Each seed is a test with its own
window, so `pytest -n` shares them out.
"""

import os
import re

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.result import solve
from gdviz.gui.dialogs.making import MakeDialog
from tests.gui.random_use.situations import (
    images,
    lesson,
    network,
    one_parameter,
    own_history,
    own_program,
)
from tests.gui.random_use.user import User

ACTIONS = int(os.environ.get("GDVIZ_ACTIONS", "200"))
FIRST_SEED = int(os.environ.get("GDVIZ_SEED", "0"))
EACH_WINDOW, BETWEEN_CHECKS = 200, 20


@pytest.fixture
def user_with(launch, qtbot, settle, tmp_path, monkeypatch, less_work):
    def user_with(seed, **options):
        user = User(launch(**options), qtbot, settle, tmp_path / "files", seed)
        user.answer_dialogs(monkeypatch)
        return user

    return user_with


def check(window, settle):
    """What is on screen is what a fresh fit of the same experiment gives."""
    window.store.set(playing=False)
    state = settle(window)
    making = any(dialog.isVisible() for dialog in window.findChildren(MakeDialog))
    assert making or not state.dragging  # all that is tried in that dialog is one drag
    texts = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    leaked = r"\b(nan|inf|None(?! of|\. [A-Z]))\b"  # a lesson's sentence may begin with None
    assert not [text for text in texts if re.search(leaked, text)]
    whole = window.store.curtain.whole
    if whole.trace.status and whole.trace.seconds < 0.05:
        fresh = solve(state.experiment)
        np.testing.assert_array_equal(whole.trace.path, fresh.path)
        assert (whole.trace.status, list(whole.findings)) == (fresh.status, fresh.findings)
    trace, contour, step = state.results.trace, window.page("contour"), window.page("step")
    if contour.isVisible() and state.side_by_side:
        pairs = zip(state.experiment.runs, state.results.traces, strict=True)
        shown = [one for run, one in pairs if run.visible]
        assert [view.state.results.trace for view in contour.views] == shown
    elif contour.isVisible():
        assert contour._contour_layer._cut[0] is trace.landscape.objective
        drawn = [trail.key[0] for trail in contour.trails]
        assert drawn == [one.plan for _, one in state.results.on_plane]
        assert contour.state.results is state.results
    if step.isVisible():
        assert (step._step.trace.plan, step._step.t) == (trace.plan, state.selected_t)


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + ACTIONS // EACH_WINDOW))
def test_random_use(user_with, qtbot, settle, seed):
    user = user_with(seed, example="homes")
    with qtbot.captureExceptions() as raised:
        for done in range(1, EACH_WINDOW + 1):
            user.act()
            if done % BETWEEN_CHECKS == 0 and not raised:
                check(user.window, settle)
            if raised:
                raise raised[0][1]
    user.put_away()


def flowers(user):
    user.store.open(open_experiment(example="iris", iterations=20))


def huber_and_a_way_back(user):
    user.store.open(open_experiment(example="homes", loss="huber", iterations=20))
    for name in ("duplicate_run", "duplicate_run", "undo"):
        user.do("command", name)


def takes_effect(user, settle, kind, name):
    """A setting gets a few tries, since its random value may be the old one, or be refused."""
    if not user.can(kind, name):
        settle(user.window)  # some commands wait for the worker
    if not user.can(kind, name):
        return False
    before = settle(user.window).experiment if kind == "setting" else None
    for _ in range(10):
        user.do(kind, name)
        if kind != "setting":
            user.put_away()
            return kind == "command" or user.window.page(name).isVisible()
        if user.store.state.experiment.value(name) != before.value(name):
            user.store.undo()
            return True
    return False


@pytest.mark.parametrize(
    ("kind", "ways_in"),
    [
        ("setting", [flowers, huber_and_a_way_back, network]),
        ("page", [huber_and_a_way_back, own_program, one_parameter, network, images]),
        ("command", [own_history, huber_and_a_way_back, own_program, lesson, network]),
    ],
)
def test_the_user_reaches_every_entry(user_with, settle, kind, ways_in):
    """One that no situation makes possible must be in `LEFT_OUT`, with the reason."""
    user = user_with(0, example="two-points", iterations=5)
    user.agreeable, left = True, user.entries(kind)
    for situation in ways_in:
        situation(user)
        settle(user.window)
        left = [entry for entry in left if not takes_effect(user, settle, *entry)]
    assert left == []
