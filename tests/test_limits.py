"""Past each limit in the manual, the refusal comes before anything large is allocated."""

import re
import tracemalloc
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.lib import format as npy

import gdviz
from gdviz.engine.experiment.comparisons import compared
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.formats import figure_size, write_numbers
from gdviz.engine.runs.planning import plan_runs, plan_selected
from gdviz.engine.saving import Document
from gdviz.gui.export.worksheet.exercises import require_few_classes
from gdviz.teaching.programs.marking import programs_in
from tests.gui.cases import EVERY_MODEL, named

DOCS = Path(__file__).parents[1] / "docs"
RANDOM = np.random.default_rng(0)
WIDE, LONG = RANDOM.normal(size=(24, 40)), RANDOM.normal(size=(20_000, 10))
VERY_WIDE, VERY_LONG = RANDOM.normal(size=(6, 4000)), RANDOM.normal(size=(110_000, 10))


def experiment(X=WIDE, model="linear", **options):
    y = np.arange(len(X)) % {"linear": 7, "logistic": 2, "softmax": 3}[model]
    return open_experiment(X, y, model=model, lr=0.1, **options)


def plan(X=WIDE, **options):
    return plan_selected(experiment(X, **options))


def classes(number):
    rows = np.arange(2 * number)
    return plan_selected(open_experiment(rows, rows % number, model="softmax"))


def many_runs(**options):
    one = experiment(**options)
    plan_runs(replace(one, runs=one.runs * 12))


def declared_array(folder):
    with (path := folder / "huge.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10)}
        npy.write_array_header_1_0(file, header)
    gdviz.load(path)


def declared_archive(folder):
    with zipfile.ZipFile(path := folder / "huge.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = 10**10
    gdviz.load(path)


def many_columns(folder):
    np.save(path := folder / "wide.npy", np.zeros((2, 200_001), np.int8))
    gdviz.load(path)


def stray_cell(folder):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(path := folder / "stray.xlsx")
    gdviz.load(path)


def long_program(folder):
    (path := folder / "long.py").write_text("w = 0\n" * 50_001)
    gdviz.check(path)


def formula(text):
    return lambda _: gdviz.fit(function=text)


# Each has the beginning of its row in the manual, the words of its refusal, and a way past it.
OF_EVERY_MODEL = [
    ("Features, after", "200,000", lambda **model: plan(**model, degree=30)),
    ("Features × rows", "300,000,000", lambda **model: plan(LONG, **model, degree=8)),
    ("Degree", "30", lambda **model: plan(WIDE[:, :1], **model, degree=31)),
    ("Size of a value", "1e\\+153", lambda **model: plan(1e153 * WIDE, **model)),
    ("Iterations", "10,000,000", lambda **model: plan(**model, iterations=10**12)),
    ("Runs", "12", lambda **model: compared(experiment(**model), "lr", range(1, 14))),
    (
        "Members × parameters",
        "too many parameters",
        lambda **model: plan(VERY_WIDE[:, :1000], **model).require_room(10_000),
    ),
]
OTHERS = [
    ("Cells", "300,000,000", declared_array),
    ("Cells of one sheet", "too large", stray_cell),
    ("Columns", "200,000", many_columns),
    ("File size", "8 GB", declared_archive),
    (
        "Memory for the iterations",
        "can be kept",
        lambda _: gdviz.fit(WIDE, range(24), iterations=10**7),
    ),
    ("Memory for the iterations", "For 12 runs", lambda _: many_runs(iterations=10**6)),
    ("Classes", "100", lambda _: classes(101)),
    ("Hidden layers", "8", lambda _: plan(hidden=[2] * 9)),
    ("Hidden layers", "256", lambda _: plan(hidden=257)),
    ("Parameters of a network", "1,000,000", lambda _: plan(VERY_WIDE, hidden=256)),
    ("Parameters for Newton", "1,000", lambda _: plan(VERY_WIDE, optimizer="newton")),
    (
        "Values in a sweep",
        "1,000",
        lambda _: gdviz.sweep(example="homes", over="l2", values=range(1001)),
    ),
    ("A formula", "400", formula("x+" * 10**6)),
    ("A formula", "100", formula("x+" * 101 + "y")),
    ("A formula", "20", formula("(" * 150 + "x" + ")" * 150)),
    ("PNG, SVG, PDF", "8192", lambda _: figure_size("100000x100000", ".png")),
    ("GIF, web page", "1920", lambda _: figure_size("1921x100", ".html")),
    ("Worksheet", "12", lambda _: require_few_classes(classes(13).landscape)),
    ("Script", "1,000,000", lambda to: write_numbers(to / "a.py", Document(experiment(VERY_LONG)))),
    ("A program", "300,000", long_program),
    ("A class", "1,000", lambda folder: programs_in(folder / f"{n}.py" for n in range(1001))),
]
LEFT_OUT = {"Memory for one run of a network": "Past it, a run keeps checkpoints and goes on."}


def assert_refused_in_little_memory(attempt, limit):
    tracemalloc.start()
    try:
        with pytest.raises(gdviz.InputError, match=rf"\b{limit}\b"):
            attempt()
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("row", "limit", "attempt"), OTHERS, ids=[row for row, *_ in OTHERS])
def test_a_refusal_names_its_limit_and_takes_little_memory(row, limit, attempt, tmp_path):
    assert_refused_in_little_memory(lambda: attempt(tmp_path), limit)


@pytest.mark.parametrize("model", EVERY_MODEL, ids=named)
def test_the_limits_hold_for_every_model(model):
    for _, limit, attempt in OF_EVERY_MODEL:
        assert_refused_in_little_memory(partial(attempt, **model), limit)


def test_checkpoints_do_not_lift_the_limit_on_memory():
    with pytest.raises(gdviz.InputError, match="For 12 runs"):
        many_runs(hidden=2, iterations=10**7)


def test_every_limit_in_the_manual_is_tried():
    """Or it is in `LEFT_OUT`, with the reason."""
    manual = "\n".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    tables = re.findall(
        r"^#+ Limits\n(?:[^#\n].*\n|\n)*?\|---.*\n((?:\|.*\n)+)", manual, re.MULTILINE
    )
    rows = [line.removeprefix("| ") for table in tables for line in table.splitlines()]
    known = *(row for row, *_ in OF_EVERY_MODEL + OTHERS), *LEFT_OUT
    assert len(rows) > 20 and [row for row in rows if not row.startswith(known)] == []
