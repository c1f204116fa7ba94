import re
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from PySide6.QtGui import QGuiApplication

import gdviz
from gdviz.cli.export import export
from gdviz.engine.experiment.comparisons import compared
from gdviz.engine.experiment.editing import add_run
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.export.caption import caption
from gdviz.engine.export.formats import finished_results
from gdviz.engine.saving import load_document
from gdviz.gui.export import dialog as exporting
from gdviz.gui.export.figure import PAGES, Figure, views_in
from gdviz.gui.export.files import export_figure
from gdviz.gui.export.formats import FRAME_MS, frame_iterations, pace_of
from gdviz.gui.layout.pages import VIEWS
from gdviz.gui.plotting.tiles import dark_to_light
from gdviz.gui.state.state import State
from tests.gui.alone import exported, finished, state_of


@pytest.fixture
def window(launch):
    return launch(example="homes", iterations=5)


@pytest.fixture
def begin(window, monkeypatch):
    """Opens File > Export, fills it in, and presses its button."""

    def begin(path, view=None, size="", title=""):
        monkeypatch.setattr(exporting, "ask_where_to_save", lambda *_: path)
        window.commands["export"].trigger()
        dialog = window.findChildren(exporting.ExportDialog)[-1]
        dialog.offer(path.suffix)
        if view:
            dialog.show_view(view)
        dialog.title_field.setText(title)
        dialog.size_field.setText(size)
        dialog.accept_button.click()
        return dialog

    return begin


def texts(path):
    root = ElementTree.parse(path).getroot()
    assert not root.findall(".//{*}image")
    return [element.text.strip() for element in root.findall(".//{*}text")]


def pixels_of(image, colour):
    return (np.asarray(image.convert("RGB")) == ImageColor.getrgb(colour)).all(axis=2).sum()


OF_NETWORKS = {"network": "Each tile", "layers": "size of dW", "mistakes": "Wrong"}


@pytest.mark.parametrize(("view", "word"), OF_NETWORKS.items())
def test_a_networks_figures_say_what_it_is(qapp, tmp_path, view, word):
    state = finished(example="digits-network" if view == "mistakes" else "xor", iterations=2)
    root = ElementTree.parse(exported(tmp_path / "v.svg", state, view)).getroot()
    words = " ".join(element.text for element in root.findall(".//{*}text"))
    assert ("61-16-10" if view == "mistakes" else "2-4-1") + " tanh network" in words
    assert word in words and "regression" not in words and "start" not in words


@pytest.mark.parametrize("view", [n for n in PAGES if n not in ("images", "bars", *OF_NETWORKS)])
def test_every_view_is_a_drawing_with_a_caption_and_axis_labels(qapp, tmp_path, view):
    state = finished(
        {"<b>a & b": [1, 2, 3], "y": [2, 4, 7]},
        scale="none",
        iterations=20,
        lr=0.125,
        bias=view != "parabola",
    )
    words = " · ".join(texts(exported(tmp_path / "v.svg", state, view)))
    for fact in ("3 rows", "y from <b>a & b", "Linear regression", "Gradient descent"):
        assert fact in words
    assert ("· α = 0.125" in words) == (view != "sweep")
    across = {"sweep": "learning rate", "fit": "· <b>a & b", "cost": "cost J", "loss": "error"}
    assert across.get(view, "w (<b>a & b)") in words


def test_a_title_from_the_dialog_stays_text(begin, qtbot, tmp_path):
    title = "<b>Q1 & &Q2</b> $x^2$"
    for view in ("window", "step"):
        with qtbot.waitSignal(begin(tmp_path / "t.svg", view, title=f"{title}\x08").accepted):
            pass
        assert title in texts(tmp_path / "t.svg")


def test_a_caption_parts_what_runs_share_from_what_differs():
    experiment = open_experiment(example="iris", optimizer="momentum", l2=0)
    results = finished_results(compared(replace(experiment, iterations=1), "l2", [0.0, 1000.0]))
    rates = [trace.plan.segment.lr for trace in results.traces]
    shared, runs = caption(results, [0, 1])
    assert {"Iris flowers", "100 rows", "Momentum", "β = 0.9"} <= set(shared)
    assert not [fact for fact in shared if fact[0] in "αλ"]
    assert runs == {0: f"λ = 0: α = {rates[0]:g}", 1: f"λ = 1,000: α = {rates[1]:g}"}
    alone = caption(results, [1])
    assert {"λ = 1,000", f"α = {rates[1]:g}"} <= set(alone.shared) and not alone.runs


@pytest.mark.parametrize(("view", "runs"), [("fit", 2), ("contour", 9), ("window", 3)])
def test_side_by_side_each_run_has_room_and_legible_type(qapp, view, runs):
    experiment = compared(open_experiment(example="homes", iterations=3), "l2", [*range(runs)])
    with closing(Figure(state_of(experiment), view, (1920, 1080))) as figure:
        pictures = figure.views[:2]
        panes = [pane for picture in pictures for pane in picture.views]
        assert len(panes) == runs * len(pictures)
        assert min(pane.width() for pane in panes) > 280
        assert min(pane.height() for pane in panes) > 220
        assert figure.views[-1].geometry().right() < 1920 / 1.2


def test_a_sweep_of_best_fits_names_neither_its_own_setting_nor_the_descent(qapp, tmp_path):
    state = finished(example="homes", degree=2, l2=3, scale="zscore", lr=0.1, iterations=5)
    state = replace(state, viewing=Viewing(sweep_over="degree"))
    words = texts(exported(tmp_path / "s.svg", state, "sweep", (1280, 720)))
    line = " ".join(words).partition("Home prices")[2][:80]
    assert "Cost against degree" in words
    assert "λ = 3" in line and "degree" not in line and "α" not in line


def test_the_window_figure_has_the_pictures_that_are_in_front():
    state = finished(example="homes", iterations=0)
    assert views_in("window", state) == ["contour", "fit", "cost"]
    state = replace(state, viewing=state.viewing.showing("surface"))
    assert views_in("window", state) == ["surface", "fit", "cost"]


@pytest.mark.parametrize("view", ["cost", "weights"])
def test_curves_on_one_chart_differ_without_their_colours(qapp, view):
    state = finished(example="three-houses", validation=0.34, iterations=5)
    with closing(Figure(state, view, (640, 400))) as figure:
        dashes = [series.style.dash for series in figure.views[0].series]
    assert len(set(dashes)) == len(dashes) > 1


def test_the_images_ramp_keeps_its_order_in_grey():
    grey = np.asarray(Image.fromarray(dark_to_light()[None]).convert("L"), int)[0]
    assert (np.diff(grey[::16]) > 5).all()


def test_a_picture_has_the_size_asked_for_and_every_visible_run(qapp, tmp_path):
    state = state_of(add_run(open_experiment(example="homes", iterations=20)), cursor=20)
    with Image.open(exported(tmp_path / "w.png", state, "window", (1201, 803))) as image:
        assert image.size == (1201, 803)
        assert min(pixels_of(image, colour) for colour in state.theme.runs[:2]) > 200


def test_a_pdf_is_one_page_of_vectors(qapp, tmp_path):
    state = finished(example="homes", iterations=5)
    content = exported(tmp_path / "c.pdf", state, "contour", (800, 400)).read_bytes()
    assert content.count(b"/MediaBox [0 0 600.000000 300.000000]") == 1
    assert b"/Subtype /Image" not in content


def test_the_contour_keeps_the_users_framing(window, draw):
    contour = window.page("contour")
    contour.by_hand = True
    contour.frame([[9000, 9000], [9500, 9500]], stretch=1)
    assert "9,200" in texts(draw(window, "c.svg", "contour"))


@pytest.mark.parametrize("last", [0, 1, 99, 5000])
def test_frames_run_from_the_start_to_the_end_at_the_pace_of_play(last):
    results = finished_results(open_experiment(example="homes", lr=0.001, iterations=last))
    frames = frame_iterations(results.pace, last)
    assert (frames[0], frames[-1]) == (0, last) and (np.diff(frames) > 0).all()
    assert len(frames) * FRAME_MS == pytest.approx(min(800 * last, 10_000), abs=3 * FRAME_MS)


@pytest.mark.parametrize(("speed", "seconds"), [(20.0, 5), (1.0, 10), (1000.0, 10), (None, 10)])
def test_a_gif_keeps_a_fixed_speed_unless_it_would_be_too_long_or_short(speed, seconds):
    results = finished_results(open_experiment(example="homes", lr=0.001, iterations=100))
    state = State(results.experiment, results, viewing=Viewing(speed=speed), cursor=100)
    frames = frame_iterations(pace_of(state), 100)
    assert len(frames) * FRAME_MS / 1000 == pytest.approx(seconds, abs=0.2)


def test_a_gif_loops_through_the_whole_run(window, settle, begin, qtbot, tmp_path):
    window.store.edit(lambda e: replace(e, iterations=2))
    colour = settle(window).colour
    with qtbot.waitSignal(begin(tmp_path / "run.gif", "contour", "640x400").accepted):
        pass
    with Image.open(tmp_path / "run.gif") as gif:
        assert (gif.n_frames > 20, gif.info["loop"], gif.size) == (True, 0, (640, 400))
        walked = [pixels_of(frame, colour) for frame in ImageSequence.Iterator(gif)]
        assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert walked[0] < walked[8] < walked[-1]
    assert window.store.state.cursor == 0


def test_cancelling_leaves_the_old_file_whole(window, begin, qtbot, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "run.gif").write_text("old")
    dialog = begin(path, size="320x200")
    qtbot.waitUntil(lambda: 0 < dialog._progress.value() < 100)
    dialog.reject()
    assert [(one.name, one.read_text()) for one in folder.iterdir()] == [("run.gif", "old")]


def test_a_failure_stays_in_the_dialog_and_the_source_is_kept(window, begin, qtbot, tmp_path):
    (source := tmp_path / "d.csv").write_text("old")
    window.store.state.origin.data_file = source
    for name, size, said in (
        ("a.png", "9000x50", "100 to 8192"),
        ("no/a.svg", "", "Cannot write"),
        ("d.csv", "", "your source"),
    ):
        dialog = begin(tmp_path / name, size=size)
        qtbot.waitUntil(dialog._error.isVisible)
        assert said in dialog._error.text() and dialog.accept_button.isVisible()
        dialog.reject()
    assert source.read_text() == "old"


def test_numbers_from_the_dialog(window, begin, qtbot, tmp_path):
    window.store.set(cursor=3)
    for name in ("s.py", "e.gdviz"):
        with qtbot.waitSignal(begin(tmp_path / name).accepted):
            pass
    assert "range(0, 5)" in (tmp_path / "s.py").read_text("utf-8")
    assert load_document(tmp_path / "e.gdviz").cursor == 3


def test_predictions_say_which_iteration_they_are_from(window, begin, qtbot, tmp_path):
    for cursor, iterations, said in ((0, 5, "at the end of the run"), (3, 3, "at iteration 3")):
        window.store.set(cursor=cursor)
        with qtbot.waitSignal(begin(path := tmp_path / "p.csv", "predictions").accepted):
            pass
        table, result = gdviz.load(path), gdviz.fit(example="homes", iterations=iterations)
        expected = result.predict({column.name: column.values for column in table.columns[:-2]})
        assert table.column("predicted price").values == pytest.approx(expected)
        assert said in window.store.state.message.text


def test_copy_view(window, qtbot):
    clipboard = QGuiApplication.clipboard()
    window.commands["copy_view"].trigger()
    qtbot.waitUntil(lambda: window.store.state.message is not None)
    assert "Cost contour" in window.store.state.message.text
    assert clipboard.image().size().toTuple() == (1920, 1080)
    clipboard.clear()


def test_a_web_page_holds_the_whole_run(window, settle, begin, qtbot, tmp_path):
    window.store.edit(lambda e: replace(e, iterations=1))
    settle(window)
    with qtbot.waitSignal(begin(tmp_path / "run.html", "cost", "320x200").accepted, timeout=30_000):
        pass
    assert '{"iteration": 1,' in (tmp_path / "run.html").read_text(encoding="utf-8")


def test_a_figure_outlives_a_change_to_or_from_side_by_side(launch, settle, qapp, tmp_path):
    """Results may arrive after the dialog has taken its state."""
    window = launch(example="homes", iterations=5)
    for command in ("compare_scale", "only_run"):
        before = window.store.state
        window.commands[command].trigger()
        assert settle(window).side_by_side != before.side_by_side
        for _ in export_figure(tmp_path / "a.png", before, "window", (320, 200), window.page):
            qapp.processEvents()


def test_the_help_names_every_view():
    (option,) = (one for one in export.params if one.name == "view")
    assert {page.name for page in VIEWS} <= set(re.findall(r"\w+", option.help))
