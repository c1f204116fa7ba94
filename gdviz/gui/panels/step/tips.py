"""What the tooltips of this page say, and where they stand."""

from collections.abc import Hashable

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from gdviz.gui.panels.step.formulas import ALL_ROWS, Formula
from gdviz.gui.panels.step.layouts import Heading, Name, RowNumber
from gdviz.gui.panels.step.matrices import Cell, Matrices
from gdviz.gui.widgets.controls import as_tip
from gdviz.gui.widgets.maths_view import MathsView

CLEARANCE = 64  # pixels for a tip's padding, and for Qt's offset from the place that it is given
BATCH = " The penalty is divided by all the training rows, not by the m rows of this batch."
PHASES = {
    "Error": "The cost J: how bad the parameters are now.",
    "Gradient": "The slope of the cost as this parameter grows.",
    "Update": "The step to the next iteration. ← means “becomes”, and α is the learning rate.",
}
MEANINGS = {
    "w": "The weights: one line for each feature.",
    "b": "The bias, which is added to every score.",
    "X": "The features. Each column is one row of your data, under that row's number.",
    "Z": "The scores: each column of features times the weights.",
    "A": "The predictions, as probabilities.",
    "Y": "The targets: the right answers.",
    "dZ": "The errors: the slope of each row's loss as its score grows.",
    "loss": "How bad each row's prediction is. The cost J is their mean, plus any penalty.",
    "dw": "The slope of the cost J as each weight grows.",
    "db": "The slope of the cost J as the bias grows.",
}
IN_A_NETWORK = MEANINGS | {
    "w": "The weights of a layer: one for each of its units and each of its inputs.",
    "b": "The biases: one for each unit of the layer.",
    "X": "What comes into the layer: the features, or the activations of the layer before.",
    "Z": "The scores: each unit's weights times its inputs, plus any bias.",
    "A": "What comes out of the layer. In the last layer, these are the predictions.",
    "dZ": "The errors: the slope of each row's loss as a unit's score grows.",
    "dX": "The errors of the next layer, sent back along its weights. This is the slope of each "
    "row's loss as a unit's activation grows.",
    "g": "The slope of the activation function at each score. Where it is 0, no error gets "
    "through. ⊙ multiplies two matrices number by number.",
    "share": "One row's errors times its inputs. The slopes are the mean of all the rows' shares, "
    "plus any penalty.",
    "db": "The slope of the cost J as each bias grows: the mean of the rows' errors.",
    "next w": "The weights at the next iteration. All the layers change at the same time.",
    "next b": "The biases at the next iteration.",
}
IN_A_NETWORK["dZ before"] = IN_A_NETWORK["dZ"]


def formula_tip(line: Hashable) -> str:
    if not isinstance(line, Formula):
        return ""
    return PHASES[line.phase] + (BATCH if ALL_ROWS in line.rule else "")


def matrix_tip(matrices: Matrices, tag: Hashable) -> str:
    meanings = IN_A_NETWORK if matrices.stage else MEANINGS
    match tag:
        case Heading(key):
            return f"{meanings[key]} Its shape is {matrices.shape(matrices.all[key])}."
        case Name(text=text):
            return text
        case RowNumber():
            return "The row's number in your data."
        case Cell(gap=True):
            return "Some numbers are left out here. Click to see the next one."
        case Cell(key):
            return f"{meanings[key]}\nWith all its digits: {matrices.value(tag)!r}"
    return ""


class TipsAbove(QObject):
    """Shows the tips of a page's maths above that page. Under the pointer they would cover it."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self._page = page
        for view in page.findChildren(MathsView):
            view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and isinstance(view := watched.parent(), MathsView)):
            return False
        tip = as_tip(view.tip(view.tag_at(event.pos())))
        measure = QLabel(tip, wordWrap=True)
        measure.setFont(view.font())
        top = self._page.mapToGlobal(QPoint()).y() - measure.sizeHint().height() - CLEARANCE
        QToolTip.showText(QPoint(event.globalX(), top), tip, view)
        return True
