"""A network's stages in a row, over the formulas of the one on show."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from gdviz.engine.analysis.stages import Stage, stages_for
from gdviz.engine.analysis.step import Step
from gdviz.gui.panels.step.drawing import formula_box, remark
from gdviz.gui.panels.step.formulas import stage_formulas
from gdviz.gui.panels.step.matrices import around
from gdviz.gui.panels.step.symbols import Symbols, on_one_line
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import faded
from gdviz.gui.typesetting.boxes import Box, beside
from gdviz.gui.typesetting.formula import SIZE, typeset
from gdviz.gui.widgets.controls import Line
from gdviz.gui.widgets.layouts import column, row
from gdviz.gui.widgets.maths_view import MARGIN, MathsView
from gdviz.teaching.notation import Style

PASSES = {"Predict": "Forward", "Error": "Loss", "Gradient": "Backward", "Update": "Update"}
ABOUT = {
    "forward": "Forward through layer {}: its scores, and what comes out of it.",
    "loss": "The loss of each row, and the cost J.",
    "dZ": "Back to layer {}: the error of each of its units.",
    "dW": "The slopes of layer {}: the mean of what each row adds.",
    "update": "The update of layer {}. All the layers change at the same time.",
}


class _Strip(MathsView):
    """One line of maths, which has no room for a scroll bar."""

    clicked = Signal(object)  # the tag under the pointer

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_line(self, box: Box, text: str, state: State) -> None:
        self.setFixedHeight(round(box.height) + 2 * MARGIN)
        self.show_box(box, text, state.theme, state.colour)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self.tag_at(event.position().toPoint()))


class StageBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.stages, self.formulas = _Strip("Stages"), _Strip("Formulas of this stage")
        self.caption = Line()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.stages.tip = _about
        self.stages.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.stages.clicked.connect(self._go_to)
        self.setLayout(column(self.stages, row(self.formulas, self.caption), spacing=0))

    def show_stage(self, stage: Stage, step: Step, style: Style, state: State, width: int) -> None:
        network, size = step.trace.landscape.data.network, SIZE * state.theme.zoom
        stages = stages_for(len(network.hidden))
        names = {one: _result(one, Symbols(network, style.notation, one.layer)) for one in stages}
        for room in (len(stages), 9, 7, 5, 1):
            passes = ([*group] for _, group in groupby(stages, lambda one: one.phase))
            box = beside((_pass_box(own, names, stage, size, room) for own in passes), size)
            if box.width <= width - 2 * MARGIN:
                break
        place = f"Stage {stages.index(stage) + 1} of {len(stages)}."
        self.stages.show_line(box, f"{place} {_about(stage)}", state)
        self.stages.light({stage: faded(state.theme.accent, 0.25)})
        self.stages.reveal([self.stages.regions[stage]])

        lines = stage_formulas(step, style, stage)
        box = beside((formula_box(line, size) for line in lines), 2 * size)
        # Room for a fraction even without one, so that the matrices hold still.
        box = beside([box, Box(0, 1.25 * size, 0.75 * size)])
        self.formulas.setFixedWidth(min(round(box.width) + 2 * MARGIN + 1, width))
        self.formulas.show_line(box, "\n".join(map(str, lines)), state)
        self.formulas.tip = lambda _: _about(stage)

    def _go_to(self, stage: Hashable) -> None:
        if stage in (stages := self._store.state.stages):
            self._store.set(playing=False)
            self._store.walk(stages.index(stage))


def _about(stage: Hashable) -> str:
    return ABOUT[str(stage.kind)].format(stage.layer) if isinstance(stage, Stage) else ""


def _result(stage: Stage, names: Symbols) -> str:
    results = {"forward": names.A, "loss": "J", "dZ": names.dZ, "dW": names.dW, "update": names.W}
    return on_one_line(results[str(stage.kind)])


def _pass_box(
    stages: Sequence[Stage], names: dict[Stage, str], now: Stage, size: float, room: int
) -> Box:
    """Each stage is tagged with itself. There is `room` for that many; ⋯ leads to the others."""
    boxes, pad = [remark(PASSES[stages[0].phase], size), Box(0.2 * size)], 0.4 * size
    for slot in around(len(stages), stages.index(now) if now in stages else 0, room):
        stage = stages[slot.start]
        box = typeset(names[stage] if len(slot) == 1 else "⋯", size)
        boxes.append(Box(box.width + 2 * pad, 1.1 * size, pad, ((pad, 0, box),), tag=stage))
    return beside(boxes)
