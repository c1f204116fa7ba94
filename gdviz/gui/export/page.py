"""A figure as one web page that plays its run. The page only shows frames that are drawn here."""

import io
import json
from base64 import b64encode
from concurrent.futures import Future, ThreadPoolExecutor
from html import escape
from itertools import pairwise
from string import Template
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from gdviz.common.progress import LONG_WORK
from gdviz.gui.export.figure import Figure
from gdviz.gui.export.formats import frame_at, frame_iterations, pace_of
from gdviz.gui.export.steps import Steps
from gdviz.gui.state.state import State
from gdviz.gui.theme import RESOURCES

FIRST = 30  # iterations that each have a frame, however quickly Play passes them
WHOLE_EVERY = 10  # frames. Those between hold only the squares that differ from the whole one
SQUARE = 16  # pixels, as in WebP itself
UNSEEN = 6  # a difference in colour, out of 255
MAX_BYTES = 4_900_000


class Frame(NamedTuple):
    iteration: float
    time: float  # in seconds
    whole: bool
    image: str  # WebP, in base 64


def html(figure: Figure) -> Steps[bytes]:
    state, images = figure.store.state, list[Future[str]]()
    pace, iterations = pace_of(state), page_iterations(state)
    # Each frame is compressed while the next is drawn.
    with ThreadPoolExecutor(1, LONG_WORK) as thread:
        for place, iteration in enumerate(iterations):
            picture = yield from frame_at(figure, iteration)
            if place % WHOLE_EVERY == 0:
                whole = picture
            if images:
                images[-1].result()  # or the pictures would pile up
            images.append(thread.submit(_webp, picture, whole))
            yield len(images) / len(iterations)
    frames = [
        Frame(iteration, pace.time_of(iteration), place % WHOLE_EVERY == 0, image.result())
        for place, (iteration, image) in enumerate(zip(iterations, images, strict=True))
    ]
    page = Template((RESOURCES / "player.html").read_text(encoding="utf-8"))
    return page.substitute(
        vars(state.theme),
        title=escape(figure.title),
        width=figure.size[0],
        height=figure.size[1],
        frames=json.dumps([frame._asdict() for frame in _small_enough(frames)]),
    ).encode()


def _small_enough(frames: list[Frame]) -> list[Frame]:
    """While they are too large, leave out the frame that leaves the shortest gap."""
    while sum(len(frame.image) for frame in frames) > MAX_BYTES:
        gaps = [
            (after.time - before.time, frame)
            for before, frame, after in zip(frames, frames[1:], frames[2:], strict=False)
            if not frame.whole and frame.iteration not in range(FIRST + 1)
        ]
        if not gaps:
            break
        frames.remove(min(gaps)[1])
    return frames


def page_iterations(state: State) -> list[float]:
    """Those of Play. But the first frame in each step is its very start, for stepping to."""
    played = pairwise([0, *frame_iterations(pace_of(state), state.t)])
    stops = (now if int(now) == int(before) else int(now) for before, now in played)
    return sorted({*range(min(state.t, FIRST) + 1), *stops})


def _webp(picture: Image.Image, whole: Image.Image) -> str:
    """In base 64, and transparent in the squares where it is the same as `whole`."""
    if picture is not whole:
        change = ImageChops.difference(picture, whole).point(lambda value: 255 * (value > UNSEEN))
        squares = np.asarray(change.convert("F").reduce(SQUARE)) > 0
        mask = squares.repeat(SQUARE, 0).repeat(SQUARE, 1)
        picture.putalpha(Image.fromarray(mask[: picture.height, : picture.width]))
    picture.save(file := io.BytesIO(), "WEBP", quality=80, method=2)
    return b64encode(file.getvalue()).decode()
