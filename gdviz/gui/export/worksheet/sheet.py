"""A worksheet on A4 pages, or on one long page where the format has no others."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QColor, QPainter

from gdviz.engine.analysis.step import Step
from gdviz.engine.export.caption import caption
from gdviz.gui.export.worksheet.blocks import WIDTH, blocks, name_line, paragraph
from gdviz.gui.export.worksheet.exercises import sections
from gdviz.gui.state.state import State
from gdviz.gui.theme import LIGHT
from gdviz.gui.typesetting.boxes import Box, paint, stacked, toned
from gdviz.gui.typesetting.text import plain
from gdviz.teaching.notation import NOTATIONS, Style

A4 = 794, 1123  # pixels, at 96 to the inch
LEFT, TOP, GAP = (A4[0] - WIDTH) / 2, 52, 3
ROUNDING = "The given numbers are rounded, so your last digits may differ from these."
TONES = {"ink": LIGHT.ink, "muted": LIGHT.muted, "faint": LIGHT.faint, "answer": LIGHT.link}


class Sheet:
    def __init__(self, state: State, title: str, suffix: str, *, answers: bool) -> None:
        results, t = state.results, state.selected_t
        style = Style(NOTATIONS[state.viewing.notation], state.viewing.digits)
        title = plain(title) or f"One step by hand: from iteration {t:,} to {t + 1:,}"
        self.title = f"{title} (answers)" if answers else title
        about = [*caption(results, [results.experiment.run.colour]).shared, f"iteration {t:,}"]
        heading = [
            paragraph(self.title.split(), size=21),
            toned(paragraph(about, " · ", 11), "muted"),
            paragraph(ROUNDING.split()) if answers else name_line(),
        ]
        boxes = [stacked(heading, 10)]
        for section in sections(Step(results.trace, t), style):
            boxes += blocks(section, answers=answers)
        pages = _paginated(boxes) if suffix == ".pdf" else [stacked(boxes, GAP)]
        height = A4[1] if suffix == ".pdf" else round(pages[0].height + 2 * TOP)
        self._scale = 2 if suffix == ".png" else 1
        self.size = A4[0] * self._scale, height * self._scale
        self.pages: Sequence[Callable[[QPainter], None]] = [
            partial(self._paint, page) for page in pages
        ]

    def _paint(self, page: Box, painter: QPainter) -> None:
        painter.fillRect(QRect(0, 0, *self.size), QColor(LIGHT.card))
        painter.scale(self._scale, self._scale)
        painter.translate(LEFT, TOP)
        shrink = WIDTH / max(page.width, WIDTH)  # for numbers with very many digits
        painter.scale(shrink, shrink)
        paint(painter, page, QPointF(), {tone: QColor(colour) for tone, colour in TONES.items()})


def _paginated(boxes: Iterable[Box]) -> list[Box]:
    pages: list[list[Box]] = [[]]
    for box in boxes:
        if pages[-1] and stacked([*pages[-1], box], GAP).height > A4[1] - 2 * TOP:
            pages.append([])
        pages[-1].append(box)
    return [stacked(page, GAP) for page in pages]
