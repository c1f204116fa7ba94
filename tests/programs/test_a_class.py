"""`gdviz check --code`, on programs that misbehave too."""

import csv
import json
import os
import sys

import pytest

from gdviz import cli
from tests.programs import samples


def main(words):
    with pytest.raises(SystemExit) as ending:
        cli.main(words)
    return ending.value.code


def gradient(body):
    return f"import os, sys\ndef gradient(X, y, w, b):\n    {body}\n"


TOO_MUCH = 2**33 if sys.platform == "linux" else 2**62  # bytes; only Linux limits them
CLASS = {
    "ann.py": (samples.ONE_FEATURE, "right"),
    "=bob.py": (samples.ONE_FEATURE.replace("db +=", "db -="), "wrong"),
    "exits.py": (gradient("os._exit(3)"), "not checked"),
    "floods.py": (gradient("while True: sys.stdout.write('x' * 1000)"), "wrong"),
    "eats.py": (gradient(f"return bytearray({TOO_MUCH})"), "wrong"),
    "asks.py": (gradient("return input()"), "not checked"),
    "binary.py": ("\0\1\2", "not checked"),
}


def test_each_program_costs_only_its_own_row(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (text, _) in CLASS.items():
        (tmp_path / name).write_text(text)
    assert main(["check", "--code", ".", "--report", "marks.csv"]) == 1
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert rows["'=bob.py"]["line"] == "6"
    assert {n.lstrip("'"): r["verdict"] for n, r in rows.items()} == {
        n: v for n, (_, v) in CLASS.items()
    }
    assert "commonest mistakes: error (2), wrong-sign (1)" in capsys.readouterr().out
    assert {path.name for path in tmp_path.iterdir()} == {*CLASS, "marks.csv"}


@pytest.fixture
def program(tmp_path):
    def write(text, name="mine.py"):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return write


def test_a_program_that_hangs_is_stopped(program, capsys, monkeypatch):
    monkeypatch.setattr("gdviz.teaching.programs.sandbox.MAX_SECONDS", 2)
    assert main(["check", "--code", program(gradient("os.read(os.pipe()[0], 1)"))]) == 2
    assert "stopped after 2 seconds" in capsys.readouterr().err


def test_it_sees_no_secret_and_no_file_of_the_users(program, monkeypatch):
    monkeypatch.setitem(os.environ, "SECRET", "1")
    guard = "    assert 'SECRET' not in os.environ and not os.listdir()\n    dw = db"
    text = "import os\nos._exit(1)\n" + samples.ONE_FEATURE.replace("    dw = db", guard)
    assert main(["check", "--code", program(text)]) == 0


def test_several_paths_follow_one_option(program, capsys):
    paths = [program(samples.ONE_FEATURE, name) for name in ("a.py", "b.py")]
    assert main(["check", "--code", *paths, "--json"]) == 0
    assert [one["file"] for one in json.loads(capsys.readouterr().out)["results"]] == paths


def test_right_code_with_a_bad_rate_gets_findings(program, capsys):
    path = program(samples.LOOPS.replace("alpha=0.05", "alpha=5"))
    assert main(["check", "--example", "homes", "--code", path, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["findings"][0]["code"] == "diverged"


def test_a_report_does_not_replace_other_work(program, capsys):
    grades = program("name,grade\n", "grades.csv")
    assert main(["check", "--code", program(samples.ONE_FEATURE), "--report", grades]) == 2
    assert "--force" in capsys.readouterr().err


def test_a_program_is_no_data(program, capsys):
    assert main(["fit", program(samples.ONE_FEATURE)]) == 2
    assert "--code" in capsys.readouterr().err
