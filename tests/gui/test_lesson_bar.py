import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QMessageBox, QWidget

import gdviz
from gdviz.data.edits import delete_row
from gdviz.gui.layout.pages import GROUPS
from gdviz.gui.panels.presenting import PresentingControls
from gdviz.gui.plotting.view import View
from gdviz.teaching.lessons import CONTROLS, built_in, read_lesson

DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
LESSONS = {int(path.name[:2]): path for path in built_in()}


@pytest.fixture
def window(launch):
    return launch(example="two-points", iterations=0)


@pytest.fixture
def teach(window, settle):
    def teach(lesson, step=1):
        window.teaching.open(LESSONS.get(lesson, lesson), step - 1)
        return settle(window)

    return teach


def entries(menu):
    menu.aboutToShow.emit()
    return {action.text().replace("&", ""): action for action in menu.actions()}


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def all_words(window):
    """What can be read, heard or hovered over."""
    words = []
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        words += [widget.accessibleDescription(), widget.toolTip()]
        words += [widget.text()] if isinstance(widget, QLabel | QAbstractButton) else []
        if isinstance(widget, View):
            words += [widget.headline().text, *(tip.text for tip in widget.tips())]
    return " ".join(words)


def test_a_learner_walks_through_a_lesson(window, settle):
    bar = window.lesson
    assert not bar.isVisible()
    entries(window.menus.menus["&Lessons"])["One step by hand"].trigger()
    assert settle(window).experiment.table.rows == 2
    assert "1 of 4" in bar.title.text() and not bar.back.isEnabled()
    type_into(bar.asking.field, "lots")
    assert "not a number" in bar.asking.refusal.text() and not bar.words["task"].isVisible()
    type_into(bar.asking.field, "170000")
    assert bar.words["task"].isVisible() and not bar.words["observe"].isVisible()
    bar.reveal.click()
    assert bar.words["answer"].text() == "Not quite. You said 170,000. The answer is 85,000."
    bar.next.click()
    type_into(bar.asking.field, "-649")
    bar.reveal.click()
    assert bar.words["answer"].text().startswith("Close enough")
    window.commands["lesson_next"].trigger()
    assert "3 of 4" in bar.title.text() and not bar.words["observe"].isVisible()
    window.store.edit(lambda e: e.with_method(lr=0.5))
    bar.again.click()
    assert settle(window).experiment.run.method.lr == 0.01
    bar.next.click()
    bar.asking.choices[0].click()
    bar.reveal.click()
    assert bar.words["answer"].text().startswith("Right") and settle(window).t == 10_000
    assert bar.next.text() == "Finish"
    bar.next.click()
    assert not bar.isVisible()


def test_what_is_asked_for_is_nowhere_until_it_is_answered(window, settle, teach):
    teach(1)
    for page in (page for group in GROUPS.values() for page in group):
        window.store.show_page(page.name)
        settle(window)
        assert "85,000" not in all_words(window), page.name
    window.store.show_page("step")
    assert not window.page("step").isVisible() and not window.page("cost").isVisible()
    assert window.store.state.results.trace.optimum is None
    window.lesson.asking.skip.click()
    assert window.page("step").isVisible() and "85,000" in all_words(window)


def test_the_future_comes_only_as_it_is_played(window, settle, teach, qtbot):
    slider = window.hyperparameters.rate.slider
    window.hyperparameters.rate.findChild(QTimer, options=DIRECT).setInterval(0)  # for its zones
    teach(2, 3)
    window.lesson.reveal.click()
    qtbot.waitUntil(lambda: bool(slider.zones))
    window.lesson.next.click()
    state, cost = settle(window), window.page("cost")
    assert (state.results.last, state.results.findings, state.results.finished) == (0, (), False)
    assert not slider.zones and "stable" not in slider.tip_at(200)
    assert cost.clock.iterations_at(state.results.trace.plan, cost.view.corners[1, 0]) < 3
    type_into(window.hyperparameters.form.fields["lr"], "2.1")
    settle(window)
    for _ in range(3):
        window.commands["step_forward"].trigger()
    window.commands["step_back"].trigger()
    state = settle(window)
    assert (state.t, state.results.last) == (2, 3) and "iverge" not in all_words(window)
    window.store.view(speed=1000)
    window.commands["play"].trigger()
    qtbot.waitUntil(lambda: not window.store.state.playing)
    assert window.store.state.t == 30
    window.lesson.reveal.click()
    assert "Diverged" in window.notice.text.text()


def test_a_click_is_shown_against_where_the_step_lands(window, settle, teach, pixel):
    before = teach(2, 3).experiment
    truth = gdviz.fit(example="homes", scale="zscore", start=[-150, 50], lr=1.9, iterations=1)
    contour = window.page("contour")
    assert contour.view.holds(truth.path[1])
    for place in ((0, 200), truth.path[1] + 10):  # the second corrects the first
        QTest.mouseClick(contour.viewport(), Qt.MouseButton.LeftButton, pos=pixel(contour, place))
        assert np.allclose(window.store.state.bookmark.guess, place, atol=4)
    assert window.store.state.experiment == before
    window.lesson.reveal.click()
    settle(window)
    assert window.lesson.words["answer"].text().startswith("Close enough")
    QTest.mouseClick(contour.viewport(), Qt.MouseButton.LeftButton, pos=pixel(contour, (0, 200)))
    assert window.store.state.experiment.start != before.start


def test_a_lesson_of_the_first_release_keeps_its_secret_too(window, settle, teach, tmp_path):
    (path := tmp_path / "old.toml").write_text(
        'title = "Old"\n[[steps]]\ntitle = "a"\nexample = "homes"\nview.speed = 5\n'
        'text = "<b>$5</b> & $10"\npredict = "Will it?"\ntry = "Open the tab Result."'
    )
    assert teach(path).results.last == 0
    words = window.lesson.words
    assert words["text"].text() == "<b>$5</b> & $10" and words["task"].isVisible()
    assert words["text"].textFormat() == Qt.TextFormat.PlainText
    window.store.show_page("result")
    assert window.page("result").isVisible()
    window.lesson.reveal.click()
    assert settle(window).results.finished


def test_presenting_keeps_the_rate_and_the_named_controls(window, settle, teach):
    window.commands["present"].trigger()
    form = window.findChild(PresentingControls).form

    def on_show():
        return {name for name, one in (form.fields | form.choices).items() if one.isVisible()}

    assert on_show() == {"lr"}
    settle(window)
    slider = window.findChild(PresentingControls).slider
    assert slider.minimumHeight() == slider.maximumHeight() > 40  # with room for the zones' names
    window.commands["type_rate"].trigger()
    assert window.focusWidget() is form.fields["lr"]
    type_into(form.fields["lr"], "0.21")
    assert settle(window).results.trace.plan.segment.lr == 0.21
    teach(9, 3)
    assert on_show() == {"lr"}
    window.lesson.asking.skip.click()
    assert on_show() == {"lr", "beta"}
    type_into(form.fields["beta"], "7")
    assert window.notice.isVisible() and "β" in window.notice.text.text()
    type_into(form.fields["beta"], "0.99")
    assert settle(window).experiment.run.method.settings == {"beta": 0.99}


@pytest.mark.parametrize("presenting", [False, True])
def test_nothing_is_cut_off_at_1280_by_720(window, teach, qapp, presenting):
    if presenting:
        window.commands["present"].trigger()
        qapp.processEvents()
    window.setFixedSize(1280, 720)  # full screen is another size with no display
    window.setUpdatesEnabled(False)  # only the layout is looked at
    bar = window.lesson
    for _ in teach(4).bookmark.lesson.steps:
        for go_on in (bar.asking.skip, bar.reveal, bar.next):
            for _ in range(4):  # a layout request climbs one parent at a time
                qapp.processEvents()
            assert window.centralWidget().minimumSizeHint().height() <= 720
            assert bar.height() < (190 if presenting else 125)
            for words in filter(QWidget.isVisible, bar.words.values()):
                assert words.height() >= words.heightForWidth(words.width())
            for part in filter(
                QWidget.isVisible, window.findChild(PresentingControls).form.children()[1:]
            ):
                assert part.mapTo(window, QPoint(0, part.height())).y() <= 720
                assert part.height() >= part.sizeHint().height()
            go_on.click()


def test_a_step_may_enlarge_a_page_without_hiding_messages(window, teach):
    teach(5)
    assert window.page("loops").isVisible() and window.notice.isVisible()
    assert not window.page("contour").isVisible()
    window.lesson.leave.click()
    assert window.page("contour").isVisible()


def test_a_step_that_hides_the_forms_keeps_its_controls(window, settle, teach):
    teach(13)
    window.lesson.asking.skip.click()
    field = window.findChild(PresentingControls).form.fields["degree"]
    assert field.isVisible() and not window.data.isVisible()
    type_into(field, "3")
    assert settle(window).results.trace.costs[-1] == pytest.approx(0.125, abs=0.001)


def test_lessons_name_only_tabs_and_controls_that_are_on_screen():
    titles = {page.name: page.title for group in GROUPS.values() for page in group}
    always = {titles[page.name] for page in GROUPS["landscape"]}
    for step in (step for path in built_in() for step in read_lesson(path).steps):
        tabs = {titles[name] for name in (step.tried or step.setup).viewing.pages}
        labels = {CONTROLS[name].label for name in step.controls}
        for lead, names in (("tab “", tabs | always), ("Set “", labels)):
            for named in step.script.task.split(lead)[1:]:
                assert named.partition("”")[0] in names


def test_a_mistake_in_a_lesson_file_leaves_the_lesson_on_show(window, settle, teach, tmp_path):
    before = teach(1)
    (path := tmp_path / "mine.toml").write_bytes(LESSONS[1].read_bytes().replace(b"two-p", b"no"))
    window.sources.open_file(path)
    after = settle(window)
    assert "mine.toml, step 1" in after.message.text
    assert (after.bookmark, after.experiment) == (before.bookmark, before.experiment)


def test_the_next_step_asks_before_replacing_edited_data(window, settle, monkeypatch):
    window.teaching.open(LESSONS[1])
    settle(window)
    window.store.edit_table(lambda table: delete_row(table, 0))
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Cancel)
    window.lesson.next.click()
    assert (window.store.state.bookmark.at, window.store.state.experiment.table.rows) == (0, 1)


def test_a_lesson_goes_and_comes_with_its_data(window, settle):
    window.teaching.open(LESSONS[5])
    settle(window)
    window.lesson.next.click()
    window.sources.open_example("iris")
    assert not window.lesson.isVisible() and window.page("contour").isVisible()
    window.store.undo()
    assert window.lesson.isVisible() and "2 of" in window.lesson.title.text()
    assert not window.page("contour").isVisible()
    window.store.undo()
    assert not window.lesson.isVisible()
    window.store.redo()
    assert window.lesson.isVisible()
    window.store.edit(lambda e: e.with_method(lr=0.123))
    window.lesson.leave.click()
    window.store.undo()
    assert not window.lesson.isVisible()


def test_leaving_a_lesson_ends_its_walk_by_phases(window, teach):
    assert teach(18, 2).phase is not None
    window.teaching.leave()
    assert window.store.state.phase is None
