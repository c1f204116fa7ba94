"""File > Examples: every example and test function as a card, beside the lessons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QLayout, QScrollArea, QWidget

from gdviz.engine.experiment.examples import examples, open_example
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.experiment.opening import open_experiment
from gdviz.gui.background.jobs import Job
from gdviz.gui.controllers.sources import Sources
from gdviz.gui.controllers.teaching import Teaching
from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.gallery.cards import Entry, ExampleCard, LessonCard
from gdviz.gui.gallery.thumbnail import thumbnail
from gdviz.gui.theme import Theme
from gdviz.gui.widgets.controls import Line, button, label
from gdviz.gui.widgets.layouts import column, row
from gdviz.maths.functions.named import FUNCTIONS
from gdviz.teaching.lessons import built_in

OWN_FORMULA = "sin(x)*cos(y) + 0.1*(x^2 + y^2)"
FUNCTIONS_GROUP = "Try optimizers on a test function, with no data"
PICTURE, LESSON_WIDTH = QSize(216, 104), 304
GAP, MARGIN, SCROLL_BAR = 8, 16, 14
MAX_COLUMNS, MAX_HEIGHT = 4, 900


@dataclass(frozen=True)
class Example:
    """A data set, or a test function."""

    group: str
    title: str
    about: str
    credit: str
    name: str
    is_function: bool = False

    def experiment(self) -> Experiment:
        return open_experiment(function=self.name) if self.is_function else open_example(self.name)

    def open_in(self, sources: Sources) -> None:
        (sources.open_function if self.is_function else sources.open_example)(self.name)


def _by_group() -> dict[str, list[Example]]:
    data = (Example(e.group, e.title, e.about, e.credit, name) for name, e in examples().items())
    functions = (
        Example(FUNCTIONS_GROUP, f.title, f.about, f"J = {f.formula}", name, is_function=True)
        for name, f in FUNCTIONS.items()
    )
    groups: dict[str, list[Example]] = {}
    for example in (*data, *functions):
        groups.setdefault(example.group, []).append(example)
    return groups


@cache
def _picture(example: Example, theme: Theme, pixel_ratio: float) -> QImage:
    return thumbnail(example.experiment(), theme, PICTURE * theme.zoom, pixel_ratio)


class Gallery(Dialog):
    def __init__(self, window: QWidget, theme: Theme, sources: Sources, teaching: Teaching) -> None:
        super().__init__(window, "Examples and lessons")
        self._window, self._theme = window, theme
        self._sources, self._teaching = sources, teaching
        self.cards: dict[Example, ExampleCard] = {}
        self.lessons: list[LessonCard] = []
        self.credit = Line()
        self._arrow_keys = QButtonGroup(self, exclusive=False)  # moves the focus by position
        picture, lesson_width = PICTURE * theme.zoom, round(LESSON_WIDTH * theme.zoom)
        room = window.width() - lesson_width - 2 * SCROLL_BAR - 3 * MARGIN
        columns = min(max(room // (picture.width() + GAP), 1), MAX_COLUMNS)
        left = self._scrolling("Examples", self._examples(picture, columns))
        right = self._scrolling("Lessons", self._lessons(lesson_width))
        make = button(
            "Make data…",
            "Make up points of a shape that you choose, with as much noise as you like.",
            partial(self._choose, sources.make_data),
        )
        formula = button(
            "Your own formula",
            "Descend on any function of x and y that you type.",
            partial(self._choose, partial(sources.open_function, OWN_FORMULA)),
        )
        close = button("Close", "Go back, and change nothing (Esc).", self.reject)
        sides = row(
            column(label("Examples", "heading"), left, spacing=GAP),
            column(label("Lessons", "heading"), right, spacing=GAP),
            spacing=MARGIN,
        )
        layout = column(sides, row(make, formula, self.credit, close, spacing=GAP), spacing=10)
        layout.setContentsMargins(MARGIN, 12, MARGIN, 12)
        self.setLayout(layout)
        self.setFixedWidth(self.sizeHint().width())
        self.resize(self.width(), min(window.height() - 40, MAX_HEIGHT))
        next(iter(self.cards.values())).setFocus()
        wanted, ratio = list(self.cards), window.devicePixelRatioF()
        job = Job(self, lambda drawn: self.cards[drawn[0]].show_image(drawn[1]))
        job.start(lambda: ((example, _picture(example, theme, ratio)) for example in wanted))

    def _examples(self, picture: QSize, columns: int) -> QGridLayout:
        """A group begins a new row, unless it fits beside the one before."""
        grid, top, used = QGridLayout(), 0, 0
        grid.setSpacing(GAP)
        for title, members in _by_group().items():
            if not used or used + len(members) > columns:
                top, used = grid.rowCount() if self.cards else 0, 0
            heading = label(title, "title", wrap=True)
            heading.setContentsMargins(2, GAP if top else 0, 0, 0)
            grid.addWidget(heading, top, used, 1, min(len(members), columns))
            for example in members:
                words = example.title, example.about, example.credit
                card = ExampleCard(*words, self._theme, picture)
                self._offer(card, partial(example.open_in, self._sources))
                grid.addWidget(card, top + 1 + used // columns, used % columns)
                self.cards[example] = card
                used += 1
        grid.setRowStretch(grid.rowCount(), 1)
        return grid

    def _lessons(self, width: int) -> QLayout:
        for number, (path, lesson) in enumerate(built_in().items(), 1):
            card = LessonCard(number, lesson.title, lesson.about, self._theme, width)
            self._offer(card, partial(self._teaching.open, path))
            self.lessons.append(card)
        heading = label("Predict, try and observe, step by step", "title")
        heading.setContentsMargins(2, 0, 0, GAP - 4)
        return column(heading, *self.lessons, None)

    def _offer(self, card: Entry, action: Callable[[], None]) -> None:
        self._arrow_keys.addButton(card)
        card.clicked.connect(lambda: self._choose(action))
        card.pointed_at.connect(lambda: self.credit.setText(card.credit))

    def _scrolling(self, name: str, layout: QLayout) -> QScrollArea:
        content, area = QWidget(), QScrollArea()
        layout.setContentsMargins(0, 0, 0, 0)
        content.setLayout(layout)
        area.setWidget(content)
        area.setWidgetResizable(True)
        area.setAccessibleName(name)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFixedWidth(layout.minimumSize().width() + SCROLL_BAR)
        for card in content.findChildren(Entry):
            card.focused.connect(partial(area.ensureWidgetVisible, card, 0, 40))
        return area

    def _choose(self, action: Callable[[], None]) -> None:
        """The action may ask a question, so it waits until the gallery has gone."""
        QTimer.singleShot(0, self._window, action)
        self.accept()
