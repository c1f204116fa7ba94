"""The moves follow from the tables of commands, pages and settings, and from what is on show."""

import random
from collections import Counter

from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QInputDialog, QMessageBox
from shiboken6 import isValid

from gdviz.common import kinds
from gdviz.engine.experiment.comparisons import compared
from gdviz.engine.experiment.editing import with_choices, with_own
from gdviz.engine.experiment.experiment import SETTINGS, SHARED
from gdviz.engine.experiment.offers import applies, offered
from gdviz.gui.layout.pages import page_named
from tests.gui.cases import EVERY_PAGE
from tests.gui.random_use import situations
from tests.gui.random_use.hands import TEXTS, Hands, controls_in, name_of

Answer = QMessageBox.StandardButton
LEFT_OUT = {("command", "quit"): "Every test ends by closing its window."}


class User:
    """Prints each move, so that a failed test shows the way there."""

    def __init__(self, window, qtbot, settle, folder, seed):
        self.window, self.store, self.qtbot, self.folder = window, window.store, qtbot, folder
        self.settle = settle
        self.random = random.Random(seed)
        self.pick, self.hands = self.random.choice, Hands(qtbot, self.random)
        self.agreeable = False  # then no question is answered with Cancel
        self._used, self._next = Counter(), []
        folder.mkdir()
        for name, text in situations.FILES.items():
            (folder / name).write_text(text)

    def say(self, what):
        print(f"  {what}")
        return what

    def attend_to(self, *surfaces):
        """The next moves go to these, one each."""
        self._next = list(surfaces)

    def entries(self, kind):
        names = {
            "command": self.window.commands,
            "page": dict.fromkeys(page.name for page in EVERY_PAGE),
            "setting": SETTINGS,
        }[kind]
        return [(kind, name) for name in names if (kind, name) not in LEFT_OUT]

    def can(self, kind, name):
        state = self.store.state
        if kind == "command":
            return self.window.commands[name].isEnabled()
        if kind == "page":
            return page_named(name, state).applies(state)
        return applies(state.experiment, name)

    def do(self, kind, name):
        print(kind, name)
        if kind == "command":
            self.window.commands[name].trigger()
        elif kind == "page":
            self.store.show_page(name)
            page = self.window.page(name)
            self.attend_to(page, page, *getattr(page, "tools", ()))
        else:
            self._set(name)

    def act(self):
        """One move. It does not wait for the work that the last one began."""
        if surface := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            if self.random.random() < 0.2:
                print("closes", type(surface).__name__)
                surface.close()
            else:
                self._work_a_control(surface)
        elif self._next:
            if isValid(surface := self._next.pop()):
                self._work_a_control(surface)
        else:
            moves = {
                "control": 10,
                "command": 7,
                "page": 4,
                "setting": 3,
                "situation": 4,
                "wait": 1,
            }
            self._move(self._weighted(moves))
        QApplication.processEvents()
        if not (QApplication.activeWindow() or QApplication.activePopupWidget()):
            self.window.activateWindow()  # as a window manager does when a dialog has gone

    def _move(self, kind):
        if kind == "control":
            self._work_a_control(self.window)
        elif kind == "situation":
            situation = self._weighted(situations.WEIGHTS)
            print(situation.__name__)
            situation(self)
        elif kind == "wait":
            self.qtbot.wait(self.pick([1, 40]))
        else:
            possible = [entry for entry in self.entries(kind) if self.can(*entry)]
            self.do(*self._seldom_used(possible, str))

    def _weighted(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _seldom_used(self, things, name):
        """The sidebar is always there, so by plain chance it would get most of the moves."""
        drawn = self.random.choices(things, k=self.pick([1, 8]))
        chosen = min(drawn, key=lambda thing: self._used[name(thing)])
        self._used[name(chosen)] += 1
        return chosen

    def _work_a_control(self, surface):
        controls = controls_in(surface)
        pictures = [one for one in controls if one.height() > 100]
        if controls:
            large = pictures and self.random.random() < 0.35
            control = self.pick(pictures) if large else self._seldom_used(controls, name_of)
            print(name_of(control))
            self.hands.work(control)

    def _set(self, name):
        """For all runs, for the selected one alone, or with a run for each of two values."""
        one, other = self._value_for(name), self._value_for(name)
        ways = ["shared"] * 3
        ways += ["own"] * (name in SHARED and len(self.store.state.experiment.runs) > 1)
        ways += ["compared"] * isinstance(SETTINGS[name].kind, kinds.Number | kinds.Whole)
        changes = {
            "shared": lambda e: with_choices(e, **{name: one}),
            "own": lambda e: with_own(e, **{name: one}),
            "compared": lambda e: compared(e, name, [one, other]),
        }
        way, *_ = self.say((self.pick(ways), one, other))
        self.store.edit(changes[way], name)

    def _value_for(self, name):
        experiment, kind = self.store.state.experiment, SETTINGS[name].kind
        landscape = self.store.state.results.trace.landscape
        match kind:
            case kinds.OneOf():
                return self.pick(list(offered(experiment, name)))
            case kinds.Flag():
                return not experiment.value(name)
            case kinds.Whole():
                return self.pick([kind.least, 2, 3, 7])
            case kinds.Number():
                return self.pick([1e-300, 0.01, 0.3, 0.3, 0.9, 30, 1e300])
            case kinds.Numbers():
                size = self.pick([0, 1, 1, 1e150])
                return [size * self.random.gauss() for _ in landscape.names]
            case kinds.Sizes():
                return self.pick([(), (1,), (3,), (4, 2), (2,) * kind.longest])
            case kinds.NameOrNumber():
                return self.pick([*kind.names, 0, 0.1, 1e100])
            case kinds.Names():
                return [one for one in experiment.table.names if self.random.random() < 0.5]
            case kinds.Name() if name == "target":
                return self.pick(list(offered(experiment, name)))
            case kinds.Name():
                target = experiment.table.column(experiment.current.problem.target)
                return self.pick([None, *map(target.label, target.distinct[:3])])
        raise NotImplementedError(f"The user knows no values for {name}.")

    def put_away(self):
        """Close whatever stands before the window."""
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()

    def files(self, pattern="*"):
        return sorted(path for path in self.folder.glob(pattern) if path.is_file())

    def answer_dialogs(self, monkeypatch):
        """Those that would wait for a person. Every file that they name is in `folder`."""
        monkeypatch.setattr(QMessageBox, "exec", lambda box: self._answer(box))
        monkeypatch.setattr(QFileDialog, "exec", lambda dialog: self._name_a_file(dialog))
        monkeypatch.setattr(
            QFileDialog, "getOpenFileName", lambda *_: (str(self.say(self.pick(self.files()))), "")
        )
        monkeypatch.setattr(
            QFileDialog, "getOpenFileNames", lambda *_: ([str(self.pick(self.files("*.py")))], "")
        )
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (self.pick(TEXTS), True))

    def _answer(self, box):
        weights = {Answer.Discard: 6, Answer.Cancel: 0.001 if self.agreeable else 1}
        if box.standardButtons() & Answer.Yes and not self.agreeable:
            weights[Answer.Cancel] = 4  # to run a program takes seconds
        answers = {answer: weights.get(answer, 1) for answer in box.standardButtons()}
        return self.say(self._weighted(answers))

    def _name_a_file(self, dialog):
        path = self.folder / f"{self.random.randrange(2)}.{dialog.defaultSuffix()}"
        dialog.selectedFiles = lambda: [str(path)]
        return self.agreeable or self.random.random() < 0.8
