from PySide6.QtWidgets import QPushButton

from gdviz.engine.experiment.editing import with_choices
from gdviz.engine.result import solve
from gdviz.gui.panels.notice import Notice


def test_a_note_about_the_data_stands_behind_the_verdict(launch):
    notice = launch(example="penguins").findChild(Notice)
    assert "Converges" in notice.text.text() and not notice.remedy.isVisible()
    (link,) = [one for one in notice.findChildren(QPushButton) if one.text() == "Rows skipped ›"]
    link.click()
    assert "2 of 344 rows cannot be used" in notice.text.text()


def test_the_remedy_does_what_it_says(launch, settle):
    window = launch(example="three-houses")
    notice = window.findChild(Notice)
    said = notice.text.text()
    notice.remedy.click()
    trace = settle(window).results.trace
    assert f"Then the run converges in {trace.converged_at} iterations" in said


def test_a_narrow_window_shows_the_whole_finding(launch, settle):
    window = launch(example="three-houses")
    window.resize(900, 700)
    settle(window)
    text = window.findChild(Notice).text
    assert 2 * text.fontMetrics().height() <= text.heightForWidth(text.width()) <= text.height()


def test_the_verdict_names_the_iteration_of_arrival_and_not_the_last(launch):
    window = launch(example="two-points", lr=0.29, iterations=2000)
    t = window.store.state.results.trace.converged_at
    assert t < 2000 and f"reaches the best fit in {t} iterations." in window.notice.text.text()


def test_a_cost_that_still_falls_on_the_log_axis_is_not_called_level(launch):
    creeping, level = launch(example="xor"), launch(example="xor", l2=1.0)
    assert "It still falls a little" in creeping.notice.text.text()
    assert "hardly changes" in level.notice.text.text()


def test_a_remedy_is_tried_again_for_a_seed_that_only_it_uses(less_work, launch, settle):
    window = launch(example="moons", init=0, iterations=60)
    promises = set()
    for seed in (1, 2, 3):
        window.store.edit(lambda e, seed=seed: with_choices(e, init_seed=seed))
        state = settle(window)
        assert list(state.results.findings) == solve(state.experiment).findings
        promises.add(state.results.findings[0].remedy.promise)
    assert len(promises) > 1
