"""Plain text that must fit its room."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

CENTRE, LEFT, RIGHT = (
    Qt.AlignmentFlag.AlignHCenter,
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignRight,
)
PARAGRAPH = CENTRE | Qt.TextFlag.TextWordWrap


def plain(text: str) -> str:
    """On one line, and without the control characters that an SVG may not hold."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def wrapped(parts: Sequence[str], between: str, font: QFont, width: float) -> list[str]:
    """As many whole parts on each line as fit."""
    metrics, lines = QFontMetricsF(font), list[str]()
    for part in filter(None, map(plain, parts)):
        if lines and metrics.horizontalAdvance(longer := lines[-1] + between + part) <= width:
            lines[-1] = longer
        else:
            lines.append(metrics.elidedText(part, Qt.TextElideMode.ElideRight, width))
    return lines


def first_fitting(painter: QPainter, width: float, wordings: Iterable[str]) -> str:
    """The first that fits, or else the last."""
    for text in wordings:
        if painter.fontMetrics().horizontalAdvance(text) <= width:
            break
    return text


def paint_text(
    painter: QPainter, box: QRect | QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    """One line. If it is too long it loses its middle, as names often differ at their ends."""
    painter.setPen(QColor(colour))
    text = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
