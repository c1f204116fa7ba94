"""Extreme tables, formulas, rates and zooms, through every model, page and export.

GDVIZ_THOROUGH=1 tries more rates, and every table with every model in the window.
"""

import contextlib
import io
import os
import re
from itertools import cycle, product
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import gdviz
from gdviz.engine.experiment.comparisons import compared
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import END
from gdviz.engine.export.formats import (
    ANSWERS,
    FIGURES,
    FORMATS,
    TABLES,
    finished_results,
    write_numbers,
)
from gdviz.engine.result import solve
from gdviz.engine.saving import SUFFIX, Document
from gdviz.gui.export.figure import views_for
from gdviz.gui.export.files import export_worksheet
from gdviz.gui.state.state import State
from gdviz.maths.models import MODELS
from gdviz.maths.optimum.answer import OVERFLOWS
from tests.gui.cases import (
    EVERY_LOSS,
    EVERY_MODEL,
    EVERY_PAGE,
    EXTREME_FORMULAS,
    EXTREMES,
    for_model,
    named,
)

THOROUGH = bool(os.environ.get("GDVIZ_THOROUGH"))
RATES = [1e300, None, 1e-300] + [1e-150, 1.0, 1e150] * THOROUGH
SETTINGS = [{"scale": scale, "lr": lr} for lr in RATES for scale in ("none", "zscore")]
SMALL = 320, 200
BEGINNINGS = {".png": b"\x89PNG", ".pdf": b"%PDF", ".gif": b"GIF8", ".html": b"<!"}
LEFT_OUT = {"code": "It shows a learner's program, whatever the data."}


def case(table, model, setting):
    options = model | setting
    source = for_model(EXTREMES[table], model["model"])
    return pytest.param(
        {"source": source, "target": "y"} | options, id=f"table {table} {named(options)}"
    )


def has_a_varying_feature(table):
    """A network refuses a table without one."""
    return any(len(set(values)) > 1 for name, values in table.items() if name != "y")


def every_table_and_model():
    """The settings take turns, so that each table and each model meets them all."""
    return [
        case(table, model, SETTINGS[(table + at) % len(SETTINGS)])
        for table in range(len(EXTREMES))
        for at, model in enumerate(EVERY_MODEL)
        if "hidden" not in model or has_a_varying_feature(EXTREMES[table])
    ]


def each_table_and_model_once():
    networks = [{"model": model, "hidden": 2} for model in MODELS]
    models = [*networks, *EVERY_LOSS, {"model": "linear", "l1": 0.5}]
    assert len(models) >= len(EXTREMES)
    return [*map(case, cycle(range(len(EXTREMES))), models, cycle(SETTINGS[:3]))]


FORMULAS = [
    pytest.param({"function": formula, "lr": lr, "start": (1, 1)}, id=f"{formula} lr={lr}")
    for formula, lr in product(EXTREME_FORMULAS, RATES)
]
PIXELS = 1e150 * np.random.default_rng(0).integers(-1, 2, (6, 8, 8))
IMAGES = pytest.param({"source": PIXELS, "y": [*"abcabc"], "lr": 1e300}, id="images")
SOME = [*each_table_and_model_once(), FORMULAS[0], IMAGES]
EVERY = [*every_table_and_model(), *FORMULAS, IMAGES]
IN_THE_WINDOW = [
    pytest.param(*one.values, suffix, id=f"{one.id} {suffix}")
    for one, suffix in zip(EVERY if THOROUGH else SOME, cycle(BEGINNINGS))
]


def assert_drawn(path):
    """Well-formed, with more than its title, and with no number that is not one."""
    drawing = path.read_text(encoding="utf-8")
    assert len(ElementTree.fromstring(drawing).findall(".//{*}text")) > 2
    assert not re.search(r"\b(nan|inf)\b", re.sub(r"base64,[^\"]*", "", drawing))


def in_a_race(experiment):
    """Runs on data stand side by side, since their costs differ."""
    return compared(experiment, *(("l2", [0, 1e100]) if experiment.table else ("lr", [1, 1e-300])))


@pytest.mark.parametrize("options", EVERY)
def test_the_numbers_exported_are_the_runs(options, tmp_path):
    experiment = open_experiment(**options, iterations=5)
    result, document = solve(experiment), Document(experiment)
    tables = TABLES.keys() - (() if experiment.table else {"predictions"})
    for name in (*(f"{table}.csv" for table in tables), f"history{SUFFIX}", "history.py"):
        write_numbers(tmp_path / name, document, name.partition(".")[0], [result.trace])

    assert gdviz.load(tmp_path / "history.csv").column("cost").values.tolist() == [*result.costs]
    if experiment.table:
        assert gdviz.load(tmp_path / "predictions.csv").rows == experiment.table.rows
    np.testing.assert_array_equal(gdviz.fit(tmp_path / "history.gdviz").path, result.path)
    with contextlib.redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        exec((tmp_path / "history.py").read_text(encoding="utf-8"), script := {})
    size = np.abs(result.path).max()
    np.testing.assert_allclose(script["theta"], result.path[-1], rtol=1e-9, atol=1e-9 * size)


@pytest.mark.parametrize(("options", "suffix"), IN_THE_WINDOW)
def test_every_page_shows_and_exports(less_work, launch, settle, draw, tmp_path, options, suffix):
    window, shown = launch(**options, iterations=2), set()
    store = window.store

    def show_new_pages():
        for page in EVERY_PAGE:
            if page not in shown and page.applies(settle(window)):
                shown.add(page)
                store.show_page(page.name)
                assert page.name in settle(window).viewing.pages
                assert window.page(page.name).isVisible()
                if page.name in views_for(store.state):
                    assert_drawn(draw(window, "view.svg", page.name))

    store.set(cursor=END)
    store.view(penalty_shape=True)
    show_new_pages()
    if not store.state.results.trace.landscape.hidden:
        try:
            list(export_worksheet(tmp_path / "step.svg", store.state, ANSWERS))
            assert_drawn(tmp_path / "step.svg")
        except gdviz.InputError as error:
            assert "too large" in error.message
        store.set(swarm=100)
    store.show_page("contour")
    for factor in (1e-300, 1e300) if window.page("contour").isVisible() else ():
        contour = window.page("contour")
        middle = contour.view.corners.mean(axis=0)
        with np.errstate(over="ignore"):
            contour.look_at(middle + (contour.view.corners - middle) * factor)
        settle(window)
        assert_drawn(draw(window, "contour.svg", "contour"))
        assert draw(window, f"contour{suffix}", "contour", SMALL).stat().st_size > 1000
        contour.reset_view()
    store.edit(in_a_race, swarm=0)
    show_new_pages()
    path = draw(window, f"all{suffix}", "window", SMALL)
    assert path.read_bytes().startswith(BEGINNINGS[suffix])
    if suffix in (".png", ".gif"):
        with Image.open(path) as image:
            assert len(image.convert("RGB").getcolors(10**6)) > 20


def test_those_cases_reach_every_page_and_format():
    """A page that none of them reaches must be in `LEFT_OUT`, with the reason."""
    alone = [open_experiment(**one.values[0], iterations=2) for one in SOME]
    states = [State(one, finished_results(one)) for one in (*alone, *map(in_a_race, alone))]
    missed = {page.name for page in EVERY_PAGE if not any(map(page.applies, states))}
    assert missed == LEFT_OUT.keys()
    assert FIGURES.keys() == {".svg", *BEGINNINGS}
    assert FORMATS.keys() - FIGURES.keys() == {".csv", ".py", SUFFIX}


def test_an_equation_whose_terms_overflow_is_shown(less_work, launch):
    table = for_model(EXTREMES[3], "logistic")
    window = launch(table, target="y", l1=0.5, scale="none", lr=1e150, iterations=2)
    assert window.page("fit").headline().text


def test_an_optimum_beyond_the_floats_is_named_and_not_drawn(less_work, launch, settle, draw):
    table = {"x": [1e-150, 2e-150, 4e-150], "y": [1e150, -3e150, 2e150]}
    window = launch(table, degree=2, scale="none")
    window.store.show_page("result")
    assert settle(window).results.trace.solution is OVERFLOWS
    for view in views_for(window.store.state):
        assert_drawn(draw(window, "view.svg", view))
