"""Colours, type and icons."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

RESOURCES = Path(str(files("gdviz.resources")))


# Pixels on and off, in turn. With the marks they tell runs apart in grey print.
DASHES = ((), (9, 6), (0.5, 5), (12, 5, 0.5, 5), (4, 5), (18, 6))
MARKS = ("dot", "square", "up", "diamond", "down", "cross")


class RunStyle(NamedTuple):
    colour: str
    dash: tuple[float, ...]
    mark: str


@dataclass(frozen=True)
class Theme:
    name: str
    page: str
    card: str
    border: str
    outline: str
    ink: str
    muted: str
    faint: str
    accent: str
    link: str
    tint: str
    danger: str
    danger_fill: str
    warning_fill: str
    warning_border: str
    zones: tuple[str, str, str, str]  # of α: slow, good, too big and unstable
    point: str  # the data
    classes: tuple[str, str]
    more_classes: tuple[str, ...]  # with no red or orange, which is the first run's
    ground: tuple[str, ...]  # from the floor of the bowl to its rim
    isoline: str
    runs: tuple[str, ...]  # the first six stay apart in each kind of colour blindness
    ahead: float  # the opacity of a path that is still to be walked
    star: str = "#ffd23f"
    zoom: float = 1.0  # of type and lines

    def font(self, pixels: float = 13, *, bold: bool = False) -> QFont:
        return _font(round(pixels * self.zoom), bold)

    def run_style(self, index: int) -> RunStyle:
        turn, place = divmod(index, len(DASHES))
        return RunStyle(self.runs[index], DASHES[place], MARKS[(place + 3 * turn) % len(MARKS)])

    def class_colour(self, index: int) -> str:
        colours = self.classes + self.more_classes
        return colours[index % len(colours)]


LIGHT = Theme(
    "light", page="#f1f3f7", card="#ffffff", border="#e1e5ec", outline="#cdd4df", ink="#1c2433",
    muted="#5f6b7e", faint="#a5aebc", accent="#2563eb", link="#1d56d8", tint="#e8f0fe",
    danger="#c62f2f", danger_fill="#fdeeee", warning_fill="#fff8e6", warning_border="#efd58f",
    zones=("#c3cddd", "#35a56c", "#f2c14e", "#e0625a"),
    point="#46546b", classes=("#2a78c2", "#e39400"),
    more_classes=(
        "#117755", "#cc79a7", "#45b5d9", "#3d2f94", "#9a9a2e", "#882255", "#7b8494", "#44bb99",
    ),
    ground=("#ffffff", "#e2f1f4", "#bcdae9", "#97badf", "#7c98cf"), isoline="#2b4a7d",
    runs=(
        "#dd4f0b", "#9f46c5", "#298452", "#163478", "#d9539b", "#673d00",
        "#7d1d3f", "#0b8fa8", "#5d7a12", "#0a5fc2", "#a87900", "#1d2330",
    ),
    ahead=0.5,
)  # fmt: skip
DARK = Theme(
    "dark", page="#11151c", card="#1a202b", border="#29313f", outline="#3a4456", ink="#e6eaf1",
    muted="#9ba7ba", faint="#5b6678", accent="#3b76ee", link="#86b0ff", tint="#24324d",
    danger="#ff8585", danger_fill="#3a2126", warning_fill="#302a19", warning_border="#6a5923",
    zones=("#4a566b", "#3fb87c", "#edc65e", "#d9635c"),
    point="#aab6c9", classes=("#5cb0f5", "#f5b53d"),
    more_classes=(
        "#2fae86", "#f0a6d0", "#b5ecff", "#8f7ff0", "#d9e070", "#c9609a", "#98a2b3", "#8fe8c4",
    ),
    ground=("#4d8795", "#386680", "#2a4768", "#212f4e", "#191f36"), isoline="#c3dcf5",
    runs=(
        "#ff8a45", "#c8c4ff", "#48e2a9", "#1798eb", "#c97bab", "#ffe948",
        "#f76d7a", "#62e3f5", "#b4dc5e", "#dc9bff", "#d6b59c", "#f2f4f8",
    ),
    ahead=0.72,
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def apply_theme(window: QWidget, theme: Theme) -> None:
    roles = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.page))
    for colour, assigned in (
        (theme.card, (roles.Base,)),
        (theme.ink, (roles.Text, roles.WindowText, roles.ButtonText)),
        (theme.muted, (roles.PlaceholderText,)),
        (theme.accent, (roles.Highlight, roles.Link)),
    ):
        for role in assigned:
            palette.setColor(role, QColor(colour))
    QApplication.setPalette(palette)
    QApplication.setFont(LIGHT.font())
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    icons, size = (RESOURCES / "icons").as_posix(), theme.font().pixelSize()
    heading = theme.font(18).pixelSize()
    window.setStyleSheet(sheet.substitute(vars(theme), icons=icons, size=size, heading=heading))


@cache
def icon(name: str, colour: str = "#7c8799") -> QIcon:
    """The default grey reads on both themes."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace("currentColor", colour).encode()).render(painter)
    return QIcon(pixmap)


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(_family())
    font.setPixelSize(pixels)
    font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, so that numbers hold still
    font.setFeature(QFont.Tag("calt"), 0)  # or "2x3" is drawn as "2×3"
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


@cache
def _family() -> str:
    for path in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"
