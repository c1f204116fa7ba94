"""Each dialog fits a laptop's screen, squeezes nothing and names nothing twice."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLabel, QLineEdit

from gdviz.data.reading import ReadOptions
from gdviz.gui.dialogs.crash import show_crash


def make_data_wrongly(window, source):
    window.sources.make_data()
    rows = window.findChild(QDialog).fields["rows"]
    rows.setText("1")
    rows.entered.emit("1")


OPENERS = {
    "import": lambda window, source: window.sources.open_file(source, ReadOptions()),
    "make": make_data_wrongly,
    "crash": lambda window, _: show_crash(window, ValueError("no")),
    **{
        name: lambda window, _, name=name: window.commands[name].trigger()
        for name in ("export", "shortcuts", "about")
    },
}


def test_each_dialog_is_whole(launch, source, settle, qapp):
    window = launch(example="two-points", iterations=0)
    for name, open_dialog in OPENERS.items():
        open_dialog(window, source)
        settle(window)
        qapp.processEvents()
        dialog = window.findChild(QDialog)
        assert dialog.width() <= 1280 and dialog.height() <= 620, name
        kinds = QAbstractButton, QComboBox, QLineEdit
        controls = [one for kind in kinds for one in dialog.findChildren(kind) if one.isVisible()]
        for one in [*controls, *dialog.findChildren(QLabel)]:
            assert not one.isVisible() or one.parentWidget().rect().contains(one.geometry()), name
        names = [one.accessibleName() for one in controls if one.accessibleName()]
        assert len(set(names)) == len(names), name
        dialog.reject()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
