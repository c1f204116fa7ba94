"""The model against its data. Points can be picked, dragged, added and deleted."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gdviz.common.arrays import Floats
from gdviz.data.edits import add_row, delete_row, set_values
from gdviz.engine.data_landscape import DataLandscape
from gdviz.gui.plotting.canvas import Canvas, Colour
from gdviz.gui.plotting.view import View
from gdviz.gui.state import State
from gdviz.gui.store import Store
from gdviz.gui.views.fit.boundary import Boundary
from gdviz.gui.views.fit.curve import Curve
from gdviz.gui.views.fit.key import Key
from gdviz.gui.views.fit.picture import Picture
from gdviz.gui.views.fit.summaries import AgainstActual, ByClass

GRIP = 9  # pixels around a point


def picture_for(landscape: DataLandscape) -> Picture:
    design = landscape.design
    numbers = not any(map(design.is_category, range(min(len(design.inputs), 2))))
    if numbers and len(design.inputs) == 1:
        return Curve(landscape)
    if landscape.quadratic:
        return AgainstActual(landscape)
    return Boundary(landscape) if numbers and len(design.inputs) == 2 else ByClass(landscape)


class FitView(View):
    def __init__(self, store: Store) -> None:
        self.picture: Picture | None = None
        super().__init__(store, "fit", "Model fit")
        self._key = Key()
        self.tools = [self._key]
        self._held: tuple[int, Floats] | None = None  # a row of the table, and where it was pressed

    def absorb(self, state: State) -> None:
        landscape = state.scene.trace.landscape
        optimum = state.scene.trace.optimum
        if self.changed("optimum", optimum and optimum.theta.tobytes()):
            self.refresh()
        rebuilt = self.changed("picture", landscape)
        if rebuilt:
            self.picture = picture_for(landscape) if isinstance(landscape, DataLandscape) else None
        if self.changed("key", landscape, state.theme):
            self._key.show_entries(self.picture.legend(state.theme) if self.picture else [])
        if self.picture is None:
            self.refresh()
        elif self.changed("frame", landscape, state.dragging):
            self.opaque = self.picture.opaque
            # The axes hold still under a dragged point, and afterwards unless it left them.
            edited = not self.changed("space", state.scene.experiment.space)
            stay = edited and (state.dragging or self.view.holds(self._places()))
            if rebuilt or not stay:
                self.frame(
                    self.view.corners if stay and self.picture.axes else self.picture.corners,
                    self.picture.scales,
                )

    def reframed(self) -> None:
        if self.picture:
            self.picture.reframed(self.view.corners)

    def _places(self) -> Floats:
        assert self.picture is not None
        return self.picture.places(
            self.picture.shown, self.state.scene.trace.path[self.state.selected_t]
        )

    def paint_under(self, canvas: Canvas) -> None:
        if self.picture:
            self.picture.paint_under(canvas, self.state)

    def paint_still(self, canvas: Canvas) -> None:
        if self.picture:
            if optimum := self.state.scene.trace.optimum:
                self.picture.paint_optimum(canvas, optimum.theta)
            self.picture.paint_still(canvas)

    def paint_live(self, canvas: Canvas) -> None:
        state, picture, theme = self.state, self.picture, self.theme
        if picture is None:
            canvas.label(canvas.rect.center(), "A function has no data to fit", theme.muted)
            return
        trace, t = state.scene.trace, state.selected_t
        if (batch := trace.course.batch_rows(t)) is not None:
            for place in picture.places(batch[:64], trace.path[t]):
                canvas.marker(place, None, state.colour, 6)
        picture.paint_live(canvas, state)
        if (example := picture.design.example_at(state.row)) is not None:
            canvas.marker(
                picture.places(np.array([example]), trace.path[t])[0], None, theme.accent, 9
            )
        exact = self.for_export and trace.optimum and isinstance(picture, Curve | Boundary)
        best: list[tuple[str, Colour, str]] = [("optimum", theme.muted, "dashed")] if exact else []
        canvas.legend(picture.legend(theme) * self.for_export + self.run_legend() + best, flat=True)
        if note := self._note(picture):
            canvas.label(canvas.rect.bottomRight(), note, theme.muted, (-1, -1), boxed=True)

    def _note(self, picture: Picture) -> str:
        if picture.axes and self.pointed is not None and not self._held:
            near = self._nearest()[1] < GRIP
            return "Drag, or right-click to delete" if near else "Double-click to add a point"
        shown, rows = len(picture.shown), picture.landscape.rows
        return f"{shown:,} of {rows:,} rows" if shown < rows else ""

    @np.errstate(all="ignore")
    def _nearest(self) -> tuple[int, float]:
        """The table's row drawn nearest to the pointer, and how many pixels away it is."""
        assert self.picture is not None and self.pointer is not None
        gaps = np.nan_to_num(
            np.hypot(*(self.view.pixels(self._places()) - self.pointer).T), nan=np.inf
        )
        return int(self.picture.design.training.rows[self.picture.shown[gaps.argmin()]]), gaps.min()

    def hover(self) -> None:
        near = self.picture and self.pointer is not None and self._nearest()[1] < GRIP
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if near else Qt.CursorShape.ArrowCursor
        )
        self.repaint_live()

    def press(self, event: QMouseEvent) -> None:
        if self.picture is None or self.pointer is None or not self.state.settled:
            return
        row, gap = self._nearest()
        if gap >= GRIP:
            self.store.set(row=None)
            if event.type() == event.Type.MouseButtonDblClick and self.picture.axes:
                values = self._pointed_values()
                self.store.edit_table(
                    lambda table: add_row(table, row, values), row=self.picture.design.table.rows
                )
        elif event.button() == Qt.MouseButton.RightButton:
            self.store.edit_table(lambda table: delete_row(table, row), row=None)
        else:
            self._held = row, self.pointer
            self.store.set(row=row)

    def drag(self, event: QMouseEvent) -> None:
        if not (self._held and self.picture and self.picture.axes):
            return
        (row, pressed), table = self._held, self.store.state.experiment.table
        if not table or table.lineage is not self.picture.design.table.lineage or row >= table.rows:
            return  # undone, or replaced, in the middle of the drag
        if not self.state.dragging and np.abs(self.pointer - pressed).max() > 3:  # type: ignore[operator]
            self.store.drag(True)
        if self.state.dragging:
            values = self._pointed_values()
            self.store.edit_table(lambda table: set_values(table, row, values))

    def release(self) -> None:
        self._held = None
        if self.state.dragging:
            self.store.drag(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
            and (row := self.state.row) is not None
        ):
            self.store.edit_table(lambda table: delete_row(table, row), row=None)
        else:
            event.ignore()

    def _pointed_values(self) -> dict[str, float]:
        """The columns' values under the pointer, no finer than a pixel. Classes do not move."""
        assert self.picture and self.picture.axes
        place = self.view.data(self.pointer).clip(*self.view.corners)
        digits = 3 - np.floor(np.log10(np.ptp(self.view.corners, axis=0))).astype(int)
        design = self.picture.design
        return {
            column.name: round(float(value), int(places))
            for column, value, places in zip(self.picture.axes, place, digits, strict=True)
            if not (design.classes and column is design.target)
        }
