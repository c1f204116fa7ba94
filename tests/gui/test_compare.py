"""Several runs at once: making them, telling them apart, and the verdict."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

import gdviz
from gdviz.engine.analysis.presets import PRESETS
from gdviz.engine.experiment.comparisons import compared, typed_values
from gdviz.engine.experiment.experiment import MAX_RUNS, SETTINGS
from gdviz.engine.experiment.naming import titles
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.written_runs import with_runs
from gdviz.gui.plotting.geometry import dashes
from gdviz.gui.theme import DARK, LIGHT

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colours):
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_six_runs_differ_in_colour_for_every_eye(theme, vision):
    seen = (linear(theme.runs[:6]) @ np.transpose(VISION[vision])).clip(0, 1)
    x, y, z = np.cbrt(np.maximum(seen @ TO_XYZ.T / [0.9505, 1, 1.089], 0.008856)).T
    lab = np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
    assert np.linalg.norm(lab[:, None] - lab, axis=2)[np.triu_indices(6, 1)].min() > 24


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_in_grey_every_run_stands_out_and_has_its_own_dash_and_mark(theme):
    card, *runs = linear([theme.card, *theme.runs]) @ TO_XYZ[1] + 0.05
    assert min(max(run / card, card / run) for run in runs) > 3
    styles = [theme.run_style(at) for at in range(MAX_RUNS)]
    assert (
        len({style.dash for style in styles[:6]}) == len({style.mark for style in styles[:6]}) == 6
    )
    assert len({style[1:] for style in styles}) == MAX_RUNS


def test_dashes_carry_on_over_short_steps_and_from_call_to_call():
    xs = np.linspace(0, 150, 301)
    pieces = np.column_stack([xs[:-1], 0 * xs[1:], xs[1:], 0 * xs[1:]])
    first, gone = dashes(pieces[:77], np.array([9.0, 6.0]), 0)
    inked = np.vstack([first, dashes(pieces[77:], np.array([9.0, 6.0]), gone)[0]])
    assert (inked[:, 2] - inked[:, 0]).sum() == pytest.approx(90)
    assert (inked[:, [0, 2]].mean(axis=1) % 15 < 9).all()


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("lr", "0.01 0.1 1", [0.01, 0.1, 1]),
        ("lr", "0.01,0.1,1", [0.01, 0.1, 1]),
        ("lr", "0.5,1", [0.5, 1]),
        ("lr", "0,01; 0,1", [0.01, 0.1]),
        ("lr", "0,5", [0.5]),
        ("lr", "", [None]),
        ("iterations", "10 000", [10_000]),
        ("iterations", "1,000,000", [1_000_000]),
        ("iterations", "1,234,567", [1_234_567]),
        ("l2", "1,234.5", [1234.5]),
        ("degree", "1,2,3", [1, 2, 3]),
        ("batch_size", "1 10 100", [1, 10, 100]),
        ("validation", "10 % 20 %", [0.1, 0.2]),
        ("start", "1 2", [(1, 2)]),
    ],
)
def test_a_field_takes_one_value_or_several(name, text, values):
    assert typed_values(SETTINGS[name], text) == values


@pytest.mark.parametrize(
    ("runs", "names"),
    [
        ([{"lr": 0.1}, {"lr": 5e-7}], ["α = 0.1", "α = 5\u2009×\u200910⁻⁷"]),
        ([{"lr": 0.1}, {"optimizer": "adam", "lr": 1}], ["Gradient descent", "Adam"]),
        (
            [{"lr": 0.1}, {"lr": 0.2}, {"optimizer": "adam"}],
            ["Gradient descent, α = 0.1", "Gradient descent, α = 0.2", "Adam"],
        ),
        ([{"degree": 1, "l2": 0}, {"degree": 3, "l2": 1}], ["degree 1, λ = 0", "degree 3, λ = 1"]),
        ([{"batch_size": 8}, {}], ["batches of 8", "full batch"]),
        (
            [{"optimizer": "momentum", "set": {"beta": b}} for b in (0.5, 0.9)],
            ["β = 0.5", "β = 0.9"],
        ),
        ([{}, {}, {"name": "Mine"}], ["Gradient descent", "Gradient descent (2)", "Mine"]),
    ],
)
def test_runs_are_named_by_what_differs(runs, names):
    assert titles(with_runs(open_experiment(example="homes"), runs, {})) == names


def test_typing_three_rates_races_them_and_the_verdict_ranks_them(window, qtbot, settle):
    field = window.hyperparameters.form.fields["lr"]
    field.selectAll()
    qtbot.keyClicks(field, "0.1 0.5 1")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    state = settle(window)
    slow, good = (gdviz.fit(example="homes", lr=lr) for lr in (0.1, 0.5))
    np.testing.assert_array_equal(state.results.traces[0].path, slow.path)
    assert not state.side_by_side and field.text() == "0.1"
    assert window.notice.text.text().endswith(
        f"“α = 0.5” converges in {good.iterations} iterations, “α = 0.1” in {slow.iterations:,}. "
        "“α = 1” diverges."
    )
    window.commands["undo"].trigger()
    assert len(settle(window).experiment.runs) == 1


@pytest.mark.parametrize("example", ["homes", "six-points"])
def test_each_comparison_is_one_command(less_work, launch, settle, example):
    window = launch(example=example, iterations=60)
    for name in (name for name in PRESETS if not PRESETS[name].needs_network):
        window.commands[f"compare_{name}"].trigger()
        state = settle(window)
        assert state.message is None and "Compared" in window.notice.text.text(), name
        values = {state.experiment.for_run(run).value(name) for run in state.experiment.runs}
        assert len(values) == len(set(titles(state.experiment))) == len(state.experiment.runs) > 1
        assert state.side_by_side == (name in ("scale", "degree", "l2", "loss"))
        window.commands["undo"].trigger()
        assert len(settle(window).experiment.runs) == 1


def test_side_by_side_each_run_has_its_own_pictures_on_one_clock(window, settle, qtbot, pixel):
    window.commands["compare_scale"].trigger()
    window.player.seek(5)
    traces = settle(window).results.traces
    for name in ("contour", "fit"):
        raw, scaled = window.page(name).views
        assert raw.geometry().right() < scaled.geometry().left() and raw.y() == scaled.y()
        assert [view.state.results.trace for view in (raw, scaled)] == list(traces)
        assert raw.state.t == scaled.state.t == 5 and raw.label.text == "raw"
    scaled = window.page("contour").views[1]
    qtbot.mouseClick(scaled.viewport(), Qt.MouseButton.LeftButton, pos=pixel(scaled, (0, 100)))
    raw, scaled = settle(window).results.traces
    assert scaled.path[0] == pytest.approx([0, 100], abs=4)
    assert raw.costs[0] == pytest.approx(scaled.costs[0])
    window.commands["side_by_side"].trigger()
    assert len(window.page("contour").trails) == 2
    window.commands["only_run"].trigger()
    assert settle(window).results.trace.landscape.scaled and window.page("fit").isVisible()


def test_the_verdict_on_degrees_goes_by_the_validation_rows(launch, settle):
    x = np.linspace(-2, 2, 40)
    window = launch({"x": x, "y": x**2 + np.sin(40 * x) / 5}, validation=0.3, iterations=300)
    window.store.edit(lambda e: compared(e, "degree", [1, 2]))
    settle(window)
    assert "“degree 2” predicts the validation rows best" in window.notice.text.text()


def test_the_timeline_counts_epochs_or_rows(less_work, launch, settle):
    window = launch(example="homes", iterations=60)
    window.commands["compare_batch_size"].trigger()
    plans = [one.plan for one in settle(window).results.traces]
    for counting, places in (("epochs", [8, 2, 0.2]), ("rows", [320, 80, 8])):
        window.store.view(counting=counting, spread_start=False)
        clock = window.page("cost").clock
        assert [clock.place(plan, 8) for plan in plans] == pytest.approx(places)
        assert [*map(clock.iterations_at, plans, places)] == pytest.approx([8] * 3)


def test_the_table_of_runs_shows_each_line_and_the_settings_that_differ(window, settle):
    window.store.edit(lambda e: compared(e, "l2", [0, 30]))
    window.store.show_page("standings")
    settle(window)
    model = window.page("standings").model()
    assert model.headerData(1, Qt.Orientation.Horizontal) == "λ"
    assert [model.index(row, 1).data() for row in (0, 1)] == ["0", "30"]
    for row in (0, 1):
        sample = model.index(row, 0).data(Qt.ItemDataRole.DecorationRole).pixmap(40, 14).toImage()
        assert sample.pixelColor(33, 7).name() == LIGHT.runs[row]
