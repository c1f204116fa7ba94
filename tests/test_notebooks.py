"""A result in a cell, its files, and the window beside a kernel."""

import inspect
import os
import pickle
import subprocess
import sys
from dataclasses import fields
from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import gdviz
from gdviz import cli
from gdviz.api.keywords import Drawing, Options
from gdviz.engine.experiment.opening import READING
from gdviz.engine.experiment.options import OPTIONS
from gdviz.engine.export.request import Request

ROOT = Path(__file__).parents[1]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and XDG folders")


@pytest.fixture(autouse=True)
def no_display(tmp_path, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    for name in "XDG_CONFIG_HOME", "XDG_DATA_HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path)


def python(script, **environment):
    command, env = [sys.executable, "-W", "error", "-c", script], os.environ | environment
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


OWN_LOSS = """
import numpy as np, gdviz
from gdviz.maths.losses.squared import SquaredError
from gdviz.maths.optimizers import optimizer
def twice(x, times=2): return x if times == 1 else x + twice(x, times - 1)
class Mine(SquaredError):
    name, title, constant_curvature = "mine", "My loss", False
    def value(self, Z, Y): return twice(super().value(Z, Y)) / 2
@optimizer("sign", "My signs", rate=lambda at: at.reach / 50, formulas={"step": "{lr}"})
def sign(g, lr, **_): return {"step": lr * np.sign(g)}
gdviz.fit([1, 2, 3], [2, 5, 5], loss="mine", optimizer="sign", iterations=9).save("a.svg")
gdviz.api.qt_process.in_new_process = lambda work: work()  # later pictures need not wait for one
"""
CHECKING = [
    "import numpy as np\ndef predict(X, w, b):\n    return np.dot(X, w) + b",
    """def slopes(X, y, w, b):
    error = predict(X, w, b)
    error = error + y
    return X.T @ error / len(y), error.mean()
gdviz.check(slopes)""",
    """class Line:
    def fit(self, X, y, lr=0.1):
        self.w, self.b = np.zeros(X.shape[1]), 0
        for _ in range(100):
            error = predict(X, self.w, self.b) - y
            self.w, self.b = self.w - lr * X.T @ error / len(y), self.b - lr * error.mean()
gdviz.check(Line)""",
]


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # pyzmq's, on Windows
def test_the_example_notebook_with_a_loss_and_programs_of_ones_own(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "first-descent.ipynb", 4)
    for cell in notebook.cells:  # a whole run's frames are slow to draw
        cell.source = cell.source.replace("animate()", "animate(at=2)")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(OWN_LOSS))
    notebook.cells += map(nbformat.v4.new_code_cell, CHECKING)
    NotebookClient(notebook, timeout=200).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    first, _, player, diverged, rates, network, wrong, right = (
        output["data"] for output in outputs
    )
    for cell, verdict in (first, "Converged"), (diverged, "Diverged"), (network, "Converged"):
        assert f"<b>{verdict} after" in cell["text/html"] and "<img" in cell["text/html"]
    assert "<iframe" in player["text/html"]
    assert "image/png" in rates and (tmp_path / "homes.pdf").exists()
    assert all(name in Path("a.svg").read_text("utf-8") for name in ("My loss", "My signs"))
    assert "Line 3 of slopes: <code>error + y</code> should be" in wrong["text/html"]
    assert "<b>Right.</b>" in right["text/html"]


@pytest.mark.parametrize("name", ["a.png", "a.csv", "a.py", "a.gdviz"])
def test_save_writes_what_the_command_does(name):
    pickle.loads(pickle.dumps(gdviz.fit(example="iris", lr=0.25, iterations=9))).save(name, at=3)
    saved = Path(name).read_bytes()
    Path(name).unlink()
    command = f"export --example iris --lr 0.25 --iterations 9 --at 3 -o {name}".split()
    if name.endswith(".png"):  # which must not start Qt in this process
        subprocess.run([sys.executable, "-m", "gdviz", *command], check=True)
    else:
        with pytest.raises(SystemExit):
            cli.main(command)
    assert Path(name).read_bytes() == saved


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("d.csv", {"force": True}, "your source"),
        ("mine.py", {}, "your own work"),
        ("a.png", {"colour": "red"}, "Unknown option “colour”"),
        ("a.png", {"compare": {"lr": [1, 2]}}, "must be text"),
        ("a.png", {"at": -1}, "iteration to show"),
        ("a.html", {"size": (4000, 300)}, "100 to 1920"),
        ("a.png", {"view": "network"}, "no hidden layer"),
    ],
)
def test_a_refusal_to_save(name, options, said):
    Path("d.csv").write_text("x,y\n1,2\n2,5\n")
    Path("mine.py").write_text("pass")
    with pytest.raises(gdviz.InputError, match=said):
        gdviz.fit("d.csv").save(name, **options)


def test_a_cell_keeps_names_as_text_and_says_why_it_has_no_picture(monkeypatch):
    def refuse(_):
        raise gdviz.InputError("Qt is missing")

    monkeypatch.setattr("gdviz.api.qt_process.in_new_process", refuse)
    cell = gdviz.fit({"x": [1, 2, 4], "<i>&": [1, 1, 1]}, [1, 3, 4])._repr_html_()
    assert "<i>" not in cell and "<i>&" in unescape(cell)
    assert "Converged after" in cell and "Qt is missing" in cell


def test_the_typed_keywords_are_the_declared_ones():
    others = {"example", "function", "use_changed_data", "no_header"}
    assert {*Options.__annotations__} == {*OPTIONS, *READING, *others} - {"stored_percent"}
    requested = {field.name for field in fields(Request)}
    assert {*Drawing.__annotations__} == requested - {"output", "view", "force"}
    assert all(name in gdviz.Result.save.__doc__ for name in Drawing.__annotations__)
    assert "batch_size" in inspect.signature(gdviz.fit).parameters
    assert "lr: The size of each step." in gdviz.fit.__doc__


@linux
@pytest.mark.parametrize(
    ("platform", "said"), [("", "There is no display"), ("unknown", "Qt is m")]
)
def test_a_window_that_cannot_open_is_an_error_and_no_crash(platform, said, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    with pytest.raises(gdviz.InputError, match=f"^{said}"):
        gdviz.show(example="homes", block=False)


WINDOWS = """
import gc, os, pathlib, psutil, signal, sys, threading, time, types, gdviz
sys.modules["PyQt6"] = types.ModuleType("PyQt6")  # pyqtgraph would take it
windows = psutil.Process().children
def host():
    return gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval(), "PySide6" in sys.modules
def interrupt():
    while len(list(pathlib.Path().rglob("*.lock"))) < 2: time.sleep(0.05)  # each window has one
    print(host() == before, len(windows()))
    os.killpg(0, signal.SIGINT)  # as Jupyter does
os.setpgid(0, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
before = host()
gdviz.show(example="homes", lr=0.1, block=False)
(first,) = windows()
try:
    threading.Thread(target=interrupt, daemon=True).start()
    gdviz.show(example="iris", lr=0.1)
except KeyboardInterrupt:
    print(windows() == [first])
finally:
    first.terminate()
"""


@linux
def test_an_interrupt_closes_only_the_window_that_is_waited_for():
    assert python(WINDOWS, QT_QPA_PLATFORM="offscreen").split() == ["True", "2", "True"]
