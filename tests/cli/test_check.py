import json

import pytest

from gdviz.cli import main


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("size,price\n1,300\n2,500\n")

    def run(command, history=None):
        if history:
            (tmp_path / "h.csv").write_text(history)
        with pytest.raises(SystemExit) as exit:
            main(f"{command} d.csv --scale none --lr 0.01 --history h.csv".split())
        return exit.value.code or 0, capsys.readouterr()

    return run


def test_a_history_written_by_fit_matches(run):
    run("fit --iterations 30")
    status, printed = run("check")
    assert status == 0
    assert "matches: 31 rows" in printed.out


def test_a_mismatch_is_status_1(run):
    status, printed = run("check --json", "iteration,w,b\n0,0,0\n1,-6.5,-4\n")
    answer = json.loads(printed.out)
    assert status == 1
    assert "is −6.5 and should be 6.5" in answer.pop("message")
    assert answer == {"matches": False, "first_wrong_iteration": 1, "mistake": "wrong-sign"}


@pytest.mark.parametrize("history", [None, "w1,w2,b\n0,0,0\n"])
def test_an_unusable_history_is_status_2(run, history):
    status, printed = run("check", history)
    assert status == 2
    assert "iteration, cost, w1, b" in printed.err
