"""What differs between systems: code pages, consoles, libraries and processors."""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import gdviz
from gdviz.cli import main
from gdviz.common.errors import InputError
from gdviz.common.terminal import printable
from gdviz.common.writing import replacing
from gdviz.gui.shell.advice import importing_qt


def python(*args, encoding="utf-8", **env):
    env = os.environ | env | {"PYTHONIOENCODING": encoding}
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, env=env, capture_output=True, encoding=encoding, timeout=120)


@pytest.fixture
def houses(tmp_path):
    (path := tmp_path / "houses.csv").write_text("size,price\n1,300\n2,500\n")
    return path


@pytest.fixture
def piped(tmp_path, monkeypatch):
    """`piped(encoding, act)` is what `act` prints to a pipe with that code page."""

    def piped(encoding, act):
        with (tmp_path / "out").open("w", encoding=encoding) as out, suppress(SystemExit):
            monkeypatch.setattr(sys, "stdout", out)
            act()
        return (tmp_path / "out").read_text(encoding)

    return piped


@pytest.mark.parametrize(("encoding", "rate"), [("utf-8", "α = 2.1"), ("cp1252", "alpha = 2.1")])
def test_piped_output_loses_nothing(piped, encoding, rate):
    printed = piped(encoding, lambda: main(["fit", "--example", "iris"]))
    assert rate in printed and " -45.27" in printed and "?" not in printed


def test_help_is_spelled_out_too():
    printed = python("-m", "gdviz", "fit", "--help", encoding="cp1252").stdout
    assert "alpha" in printed and "?" not in printed


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-8", "λ = 5 × 10⁻¹⁴, w₁ = -2, a − y, é"),
        ("cp1252", "lambda = 5 × 10^-14, w1 = -2, a - y, é"),
        ("ascii", "lambda = 5 x 10^-14, w1 = -2, a - y, ?"),
    ],
)
def test_signs_that_the_output_lacks_are_spelled_out(piped, encoding, expected):
    text = "λ = 5\N{THIN SPACE}× 10⁻¹⁴, w₁ = −2, a − y, é"
    assert piped(encoding, lambda: print(printable(text))).split() == expected.split()


def test_a_sweep_can_be_printed_to_a_pipe(piped):
    assert "alpha" in piped("cp1252", lambda: print(gdviz.sweep(example="homes", over="lr")))


def test_a_file_is_read_with_no_console(houses, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit):
        main(["fit", str(houses), "--history", str(tmp_path / "out.csv")])
    assert (tmp_path / "out.csv").exists()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_saving_over_an_open_file_says_to_close_it(houses):
    with houses.open(), pytest.raises(InputError, match="another program"), replacing(houses):
        pass
    assert list(houses.parent.iterdir()) == [houses] and houses.read_text().startswith("size")


def test_a_dll_that_fails_gets_this_systems_advice():
    with pytest.raises(InputError, match="DLL load failed") as raised, importing_qt():
        raise ImportError("DLL load failed while importing QtCore")
    assert ("apt-get" in str(raised.value)) == (sys.platform == "linux")


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' search for DLLs")
def test_qt_gets_the_systems_icu_and_not_condas(tmp_path):
    shutil.copy(Path(os.environ["SYSTEMROOT"], "System32", "icuuc.dll"), tmp_path)
    script = f"""
import ctypes, os
os.add_dll_directory({str(tmp_path)!r})
from gdviz.gui.shell.advice import importing_qt
with importing_qt():
    import PySide6.QtCore
path, kernel = ctypes.create_unicode_buffer(260), ctypes.windll.kernel32
kernel.GetModuleHandleW.restype = ctypes.c_void_p
kernel.GetModuleFileNameW(ctypes.c_void_p(kernel.GetModuleHandleW("icuuc.dll")), path, 260)
print(path.value)
"""
    assert "system32" in python("-c", script).stdout.lower()


@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu-user")
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs a Python for x86")
def test_a_processor_without_avx2_is_told_what_to_install(houses):
    script = """
import sys
from gdviz.cli import main

for command in ["inspect"], ["fit", "--function", "bowl", "--iterations", "1", "--history"]:
    try:
        main([*command, sys.argv.pop(1)])
    except SystemExit as ended:
        print(ended.code)
"""
    paths = houses, houses.with_stem("history")
    done = subprocess.run(
        ["qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-c", script, *paths],
        env=os.environ | {"OPENBLAS_CORETYPE": "Nehalem", "POLARS_FORCE_PKG": "32"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["2", "2"] and done.stderr.count('install ".[old-cpu]"') == 2


def test_a_file_from_the_dock_is_opened_but_not_pythons_arguments(houses, tmp_path):
    script = """
import sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtTest import QTest
from gdviz.engine.experiment.opening import open_experiment
from gdviz.gui.shell.app import open_window
from gdviz.gui.shell.application import application

window = open_window(open_experiment(example="homes"))
window.sources.open_file = lambda path: print(path.name)
for name in sys.argv[1], "dropped.csv":
    application().sendEvent(application(), QFileOpenEvent(name))
QTest.qWait(50)
window.close()
"""
    done = python("-c", script, houses, XDG_CONFIG_HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path))
    assert (done.returncode, done.stdout) == (0, "dropped.csv\n")
