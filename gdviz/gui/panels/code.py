"""A learner's program with its wrong line lit, beside the verdict. For a class, a table too."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import faded
from gdviz.gui.widgets.controls import described
from gdviz.gui.widgets.grid import Cells, Grid
from gdviz.gui.widgets.layouts import row
from gdviz.teaching.checking.verdict import as_html
from gdviz.teaching.programs.marking import HEADERS, Marked, short_names, summary


class CodePanel(QWidget, Presenter):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.table = Grid("Programs", 84)
        self.table.picked.connect(self._pick)
        self.code = described(QPlainTextEdit(readOnly=True), "The program")
        self.code.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.code.setTabChangesFocus(True)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.code.setStyleSheet(f'font-family: "{family}", monospace;')
        self.verdict = described(QTextEdit(readOnly=True), "Verdict on the program")
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(layout := row(self.table, self.code, self.verdict, spacing=10))
        for place, share in enumerate((6, 5, 5)):
            layout.setStretch(place, share)
        self._last_programs, self._last_shown = LastSeen(), LastSeen()
        self.watch(store)

    def _pick(self, at: int, _: int) -> None:
        if programs := self.store.state.programs:
            self.store.set(programs=replace(programs, at=at, on_data="", parts_at=None))

    def present(self, state: State) -> None:
        programs = state.programs
        if not (programs and self._last_programs.update(programs, state.theme)):
            return
        names = short_names([one.path for one in programs.marked])
        rows = [one.row[1:] for one in programs.marked]
        cells = Cells(HEADERS[1:], len(rows), lambda i, j: rows[i][j], names.__getitem__)
        self.table.setVisible(several := len(rows) > 1)
        self.table.show_cells(cells)
        self.table.follow_row(programs.at)
        message = programs.shown.verdict.message
        if several:
            message += f"\n{summary(programs.marked)}"
        self.verdict.setHtml(as_html(message))
        if self._last_shown.update(programs.shown, state.theme):
            self._show_code(programs.shown, state)

    def _show_code(self, shown: Marked, state: State) -> None:
        lines, lit, wrong = list[str](), None, (shown.verdict.cell or "", shown.verdict.line)
        for cell in shown.source.cells:
            if cell.name:
                lines.append(f"     {cell.name}")
            for number, line in enumerate(cell.text.expandtabs(4).split("\n"), 1):
                lit = len(lines) if (cell.name, number) == wrong else lit
                lines.append(f"{number:3}  {''.join(filter(str.isprintable, line))}")
        self.code.setPlainText("\n".join(lines))
        light = QTextEdit.ExtraSelection()
        light.cursor = QTextCursor(self.code.document().findBlockByNumber(lit or 0))
        light.format.setBackground(faded(state.theme.danger, 0.2))
        light.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.code.setExtraSelections([] if lit is None else [light])
        self.code.verticalScrollBar().setValue(max((lit or 0) - 3, 0))
