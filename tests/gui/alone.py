"""One page or one figure by itself. With no worker, it is far quicker than a window."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.formats import finished_results
from gdviz.gui.background.jobs import Job
from gdviz.gui.export.files import export_figure
from gdviz.gui.layout.pages import page_named
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store

PICTURE, DRAWER = (520, 400), (980, 255)


def state_of(experiment, cursor=0):
    # Earlier widgets must be gone before a job's thread can collect them, which crashes Qt.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return State(experiment, finished_results(experiment), cursor=cursor)


def finished(*args, cursor=0, **options):
    """Takes what `gdviz.fit` does."""
    return state_of(open_experiment(*args, **options), cursor)


def page_alone(qtbot, name, state, size=DRAWER):
    holder, store = QWidget(), Store(state)
    page = page_named(name, state).make(store)
    for part in (store, page, *getattr(page, "tools", ())):
        part.setParent(holder)

    def stop(_):
        for job in holder.findChildren(Job):
            job.stop()

    qtbot.addWidget(holder, before_close_func=stop)
    holder.resize(*size)
    page.resize(*size)
    page.raise_()
    holder.setFocus()  # or the page would take it, as no page does in the window
    holder.show()
    return painted(qtbot, page)


def painted(qtbot, page):
    QApplication.processEvents()
    jobs = page.window().findChildren(Job)
    qtbot.waitUntil(lambda: not any(job.busy for job in jobs), timeout=30_000)
    page.grab()
    return page


def edit(page, change):
    page.store.edit(change)
    page.store.take_results(finished_results(page.store.state.experiment))


def exported(path, state, view, size=(640, 400)):
    for _ in export_figure(path, state, view, size):
        QApplication.processEvents()
    return path
