"""Makes up a dataset. The window behind shows it as the settings change."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from gdviz.common.numbers import parse_number, parse_whole
from gdviz.data.generators import SHAPES, generate
from gdviz.data.table import Table
from gdviz.gui.background.jobs import Job
from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import label, styled
from gdviz.gui.widgets.form import Form
from gdviz.gui.widgets.inputs import Choice, Field


class MakeDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, show: Callable[[str, Table], None]) -> None:
        super().__init__(parent, "Make data")
        self._store, self._before = store, store.state
        self.shape = Choice({name: shape.title for name, shape in SHAPES.items()})
        self.shape.chosen.connect(self._make)
        self.fields = {"rows": Field("60"), "noise": Field("0.3"), "seed": Field("0")}
        form = Form(60)
        form.add(
            "shape",
            "Shape",
            "Each shape opens with a model that can follow it. The last five need hidden layers.",
            self.shape,
        )
        tips = (
            "How many points to make.",
            "How far the points scatter around the shape. 0 puts them on it.",
            "Any whole number. Another seed gives other random points.",
        )
        for (name, field), tip in zip(self.fields.items(), tips, strict=True):
            form.add(name, name.title(), tip, field)
            field.entered.connect(self._make)
        self._error = label("", "error", wrap=True)
        hint = label("The window shows each change.", "muted", wrap=True)
        self.fill(form, hint, self._error, accept="Use this data")
        for part in (form, hint, self._error):
            part.setFixedWidth(19 * parent.fontInfo().pixelSize())
        self.fit_contents()
        styled(self.accept_button, role="primary").setDefault(False)  # Enter applies a field
        self.move(parent.mapToGlobal(QPoint(8, 110)))  # over the panels, clear of the preview
        self._job = Job(
            self, lambda made: show(*made), lambda error: self._error.setText(str(error))
        )
        store.drag(True)  # all that is tried here is one step to undo
        self._make()

    def _make(self) -> None:
        shape = self.shape.value
        rows, noise, seed = (
            field.text().strip() or field.placeholderText() for field in self.fields.values()
        )
        self._error.clear()

        def make() -> tuple[str, Table]:
            settings = parse_whole(rows) or 0, parse_number(noise), parse_whole(seed) or 0
            return shape, generate(shape, *settings)

        self._job.start(make)

    def done(self, result: int) -> None:
        super().done(result)
        self._store.drag(False)
        if not result and self._store.state.experiment is not self._before.experiment:
            self._store.undo()
            self._store.set(cursor=self._before.cursor, viewing=self._before.viewing)
