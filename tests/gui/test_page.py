"""The exported web page, in a real browser."""

import io
import json
import re
import shutil
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import gdviz
from gdviz.engine.experiment.viewing import END
from gdviz.gui.export import page as exporting
from tests.gui.alone import exported, finished

TITLE = "</title><script>document.title = 1</script> \"$a' & b"
SIZE = 500, 300  # no multiple of the squares


@pytest.fixture(scope="module")
def result(qapp):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gdviz.api.qt_process.in_new_process", lambda work: work())
        yield gdviz.fit(example="homes", iterations=3)


@pytest.fixture(scope="module")
def player(result):
    return result.animate("contour", size=SIZE, title=TITLE)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(), []
    page.context.set_offline(True)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda asked: asked.url.startswith("http") and trouble.append(asked))
    yield page
    page.close()
    assert not trouble


def arrives(page, iteration):
    page.locator(f"[aria-valuetext='iteration {iteration}']").wait_for(timeout=20_000)


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"), dtype=int)


def test_it_steps_scrubs_plays_and_pauses(page, player, result, tmp_path):
    (path := tmp_path / "run.html").write_text(player.html, encoding="utf-8")
    page.goto(path.as_uri())
    assert page.title() == TITLE
    arrives(page, 0)
    seen = []
    for iteration in 1, 2:
        page.click("text=Step")
        arrives(page, iteration)
        shown = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
        seen.append(pixels(b64decode(shown.partition(",")[2])))
    drawn = pixels(result.plot("contour", size=SIZE, title=TITLE, at=2).png)
    assert [(abs(one - drawn) > 50).sum() < 20 for one in seen] == [False, True]
    page.keyboard.press("ArrowLeft")
    arrives(page, 1)
    page.fill("input", "3")
    arrives(page, 3)
    page.click("text=Back")
    arrives(page, 2)

    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.keyboard.press("Home")
    page.click("text=Play")
    page.clock.run_for(1200)  # a step of so short a run takes 0.8 s
    page.click("text=Pause")
    page.clock.run_for(5000)
    arrives(page, 1)
    page.click("text=Play")
    page.clock.run_for(2000)
    arrives(page, 3)
    assert page.inner_text("#play") == "Play"


def test_two_players_in_a_notebook_keep_apart(page, player):
    page.set_content(player._repr_html_() * 2)
    first, second = (page.frame_locator("iframe").nth(at) for at in (0, 1))
    second.get_by_text("Step").click()
    arrives(second, 1)
    arrives(first, 0)
    assert second.locator("html").evaluate("root => root.scrollHeight <= innerHeight")


def test_a_long_run_can_be_stepped_through_to_its_end():
    state = finished(example="homes", iterations=5000, cursor=END)
    iterations = exporting.page_iterations(state)
    stops = [one for one in iterations if one == int(one)]
    assert stops[:31] == [*range(31)] and stops[-1] == 5000 and len(iterations) < 180
    assert {int(one) for one in iterations} == set(stops)
    assert exporting.page_iterations(replace(state, cursor=0)) == [0]


def test_a_large_page_loses_frames_but_no_first_step(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "MAX_BYTES", 0)
    state = finished(example="homes", iterations=2, cursor=END)
    text = exported(tmp_path / "run.html", state, "cost", (200, 120)).read_text(encoding="utf-8")
    frames = json.loads(re.search("const frames = (.*);", text)[1])
    assert [one["iteration"] for one in frames if not one["whole"]] == [1, 2]
