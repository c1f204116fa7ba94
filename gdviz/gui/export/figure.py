"""Unseen copies of the views, laid out with their words for a slide."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from gdviz.common.errors import InputError, listing, require_choice
from gdviz.engine.export.caption import Caption, caption, subject, sweep_caption
from gdviz.engine.export.formats import TOGETHER, WORKSHEETS, Size
from gdviz.engine.sweeps.rates import momentum_setting
from gdviz.gui.background.jobs import Job
from gdviz.gui.export.arrangement import Arrangement
from gdviz.gui.export.heading import Heading
from gdviz.gui.export.steps import WAIT
from gdviz.gui.layout.pages import COST, LANDSCAPE, MODEL, VIEWS, page_named
from gdviz.gui.layout.side_by_side import SideBySide
from gdviz.gui.plotting.view import View
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.typesetting.text import plain
from gdviz.gui.widgets.page_stack import asked_page

PAGES = {page.name: page for page in reversed(VIEWS)}
OF_THE_COST = ("contour", "surface", "parabola")  # with one parameter, each gives its curve
OF_ALL_RUNS = {*OF_THE_COST, "fit", "cost"}  # the others show the selected one
MARGIN = 12


def require_view(name: str) -> None:
    require_choice(name, [*dict.fromkeys(one.name for one in VIEWS), TOGETHER, *WORKSHEETS], "view")


def views_for(state: State) -> dict[str, str]:
    """The titles of the figures that can be made, by name."""
    titles = {page.name: page.title for page in VIEWS if page.applies(state)}
    return titles | {TOGETHER: "The pictures and the cost curve"}


def views_in(name: str, state: State) -> list[str]:
    require_view(name)
    if name == TOGETHER:
        groups = ([page for page in group if page.applies(state)] for group in (LANDSCAPE, MODEL))
        fronts = [asked_page(pages, state) or pages[0] for pages in groups if pages]
        names = [page.name for page in fronts]
        if names == ["contour"] and not state.side_by_side:  # a function has no fit
            names.append("surface")
        return [*names, COST.name]
    if name in (offered := views_for(state)):
        return [name]
    if name in OF_THE_COST and state.results.trace.landscape.objective.size == 1:
        return ["contour" if state.side_by_side else "parabola"]
    raise InputError(f"{PAGES[name].otherwise} Choose from: {listing(offered, 30)}.", "view")


class Figure:
    def __init__(
        self,
        state: State,
        name: str,
        size: Size,
        original: Callable[[str], QWidget] | None = None,
        title: str = "",
    ) -> None:
        self._names = names = views_in(name, state)
        calm = replace(state, playing=False, dragging=False, theme=replace(state.theme, zoom=1.0))
        self.store = Store(calm)  # with no worker, its results stay as it is
        self._stage = QWidget()
        self._stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._stage.setUpdatesEnabled(False)
        self.store.setParent(self._stage)
        self.views: list[Any] = [page_named(one, state).make(self.store) for one in names]
        self.size = size
        self.pages: Sequence[Callable[[QPainter], None]] = [self._paint]
        for view in self.views:
            view.prepare_export()
            view.setParent(self._stage)
            for tool in view.tools:
                tool.setParent(self._stage)
        if name == "sweep":  # it has a title only once it knows what it sweeps
            self.views[0].present(calm)
        usual = subject(state.experiment) if name == TOGETHER else self.views[0].accessibleName()
        self.title = plain(title) or plain(usual)
        self._arrange(timeline=name == TOGETHER)
        self._stage.show()
        for one, view in zip(names, self.views, strict=True):
            # Since `state`, the window may have gone to or from side by side.
            theirs = original(one) if original and hasattr(view, "take_after") else None
            if type(view) is type(theirs):
                cast(View, view).take_after(cast(View, theirs))

    def _arrange(self, *, timeline: bool) -> None:
        state, pictures = self.store.state, len(self.views) - timeline
        split = [view for view in self.views if isinstance(view, SideBySide)]
        runs = len(state.results.shown) if split else 1
        arrangement = Arrangement.of(self.size, pictures, runs, timeline=timeline)
        self._scale = arrangement.scale
        whole = QRect(0, 0, *(round(side / self._scale) for side in self.size))
        room = whole.adjusted(MARGIN, MARGIN - 3, -MARGIN, 4 - MARGIN)
        self._heading = Heading(self.title, self._caption(), state.theme, room)
        for view in split:
            view.max_in_a_row = arrangement.across
        cells = arrangement.cells(self._heading.inside, pictures, timeline=timeline)
        for view, cell in zip(self.views, cells, strict=True):
            view.setGeometry(cell)

    def _caption(self) -> Caption:
        """Of the runs that it shows."""
        state = self.store.state
        results, names = state.results, OF_ALL_RUNS.intersection(self._names)
        if self._names == ["sweep"]:
            kind, optimizer = self.views[0].kind, results.trace.plan.segment.optimizer
            second = momentum_setting(optimizer) if kind.mapped else None
            return sweep_caption(results, [kind.setting.name, second])
        everywhere = names & {"fit", "cost"} or (state.side_by_side and "contour" in names)
        drawn = results.shown if everywhere else results.on_plane if names else []
        return caption(results, [run.colour for run, _ in drawn] or [results.experiment.run.colour])

    def close(self) -> None:
        for job in self._stage.findChildren(Job):
            job.stop()
        self._stage.hide()
        self._stage.deleteLater()

    def settle(self) -> Iterator[None]:
        """Wait for the views' own work, such as the refined contour."""
        while any(job.busy for job in self._stage.findChildren(Job)):
            time.sleep(WAIT)
            yield

    def _moment(self) -> str:
        state = self.store.state
        if self._names == ["sweep"]:
            return ""
        if OF_ALL_RUNS.isdisjoint(self._names):
            return f"iteration {state.selected_t:,} of {state.results.trace.last:,}"
        return f"iteration {state.t:,} of {state.results.last:,}"

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(QRect(0, 0, *self.size), QColor(self.store.state.theme.card))
        painter.scale(self._scale, self._scale)
        self._heading.paint_words(painter, self._moment())
        for view in self.views:
            painter.save()
            painter.translate(view.pos())
            view.export(painter)
            painter.restore()
        self._heading.paint_samples(painter)
