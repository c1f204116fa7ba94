"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gdviz.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    found = [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in pattern.findall(page.read_text("utf-8"))
    ]
    assert found, "pytest would skip the test"
    return found


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, tmp_path):
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", code], cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("code", blocks("sh"))
def test_commands(code, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gdviz.gui.export.formats.FRAME_MS", 3000)  # a few frames will do
    for line in code.splitlines():
        program, *arguments = shlex.split(line)
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        assert (program, ended.value.code or 0) == ("gdviz", 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, _, anchor in re.findall(
        r"\]\((?!http)([^)#]*)(#([^)]*))?\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in linked.read_text("utf-8").lower()
