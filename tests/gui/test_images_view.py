"""The weights as images."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint

from gdviz.common.errors import InputError
from gdviz.engine.experiment.viewing import END
from gdviz.gui.export.figure import views_for
from gdviz.gui.plotting.tiles import diverging
from tests.gui.alone import PICTURE, exported, finished, page_alone


def lit(classes=2, shape=(2, 3)):
    """The top right pixel tells odd classes from even, and the top left is blank."""
    y = np.arange(4 * classes) % classes
    X = np.random.default_rng(0).random((len(y), *shape))
    X[:, 0, -1].T[:] += 5 * (y % 2)
    X[:, 0, 0] = 0
    return X, y


@pytest.fixture
def at_end(qtbot):
    def show(*args, **options):
        return page_alone(qtbot, "images", finished(*args, cursor=END, **options), PICTURE)

    return show


def test_it_is_in_front_only_for_images_and_until_the_user_chooses(launch, settle, draw):
    window = launch(*lit(), l2=1)
    group = window.workspace.groups["model"]
    assert group.page.name == "images"
    window.store.show_page("fit")
    assert group.page.name == "fit"
    window.store.show_page("images")
    window.sources.open_example("homes")
    assert "images" not in views_for(settle(window))
    assert group.page.name == "fit"
    with pytest.raises(InputError, match="each row is an image"):
        draw(window, "v.png", "images")


def test_each_weight_is_drawn_at_its_pixel_on_a_scale_that_holds_still(at_end):
    view = at_end(*lit(), l2=1)
    box, limit, picture = view.tiles[0].panels[0], view.limit, view.grab().toImage()
    colours = diverging(view.store.state.theme)
    for place, colour in (
        (box.topLeft() + QPoint(5, 5), colours[127]),
        (box.topRight() + QPoint(-5, 5), colours[254]),
    ):
        assert np.abs(np.array(picture.pixelColor(place).getRgb()[:3]) - colour).max() < 12
    assert view.describe(view.images, 0, 0, 0) == "y = 1 · x1: left out, so it has no weight"
    assert view.describe(view.images, 0, 0, 2).startswith("y = 1 · x3: w = ")
    view.store.set(cursor=1)
    assert view.limit == limit > np.abs(view.weights).max() > 0


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (lit(100), {"model": "softmax", "l2": 1}),
        (lit(3, (2, 4, 3)), {"model": "softmax", "l2": 1}),
        (lit(5), {"lr": 1e300}),
        (lit(), {"degree": 2, "features": ["x2", "x3"]}),
    ],
)
def test_it_paints_and_exports(at_end, tmp_path, data, options):
    view = at_end(*data, iterations=3, **options)
    assert all(view.rect().contains(box) for tile in view.tiles for box in tile.panels)
    drawing = exported(tmp_path / "v.svg", view.state, "images")
    assert b"Weights in scaled units" in drawing.read_bytes()


def test_it_can_be_printed_and_animated(qapp, tmp_path):
    state = finished(*lit(3, (2, 4, 3)), model="softmax", iterations=1, cursor=END)
    assert exported(tmp_path / "v.pdf", state, "images").read_bytes().startswith(b"%PDF")
    with Image.open(exported(tmp_path / "v.gif", state, "images", (320, 200))) as gif:
        assert gif.n_frames > 2


@pytest.mark.parametrize("name", ["images", "mistakes", "bars"])
def test_a_fault_in_painting_is_reported_after_qt_has_painted(qtbot, name):
    view = page_alone(qtbot, name, finished(*lit(), iterations=1), PICTURE)
    view.export = lambda _: 1 / 0
    with qtbot.captureExceptions() as faults:
        view.grab()
        del view.export
        assert not faults
        qtbot.waitUntil(lambda: bool(faults))
    assert faults[0][0] is ZeroDivisionError
