"""A form whose rows follow from the declared settings."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from gdviz.common.kinds import Flag, Number, OneOf, Whole
from gdviz.common.settings import Setting
from gdviz.engine.experiment.comparisons import compared, typed_values
from gdviz.engine.experiment.editing import with_choices, with_own, without_own
from gdviz.engine.experiment.experiment import SETTINGS, SHARED, Experiment
from gdviz.engine.experiment.offers import applies, offered
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import button, described, icon_button, tick_box
from gdviz.gui.widgets.form import Form
from gdviz.gui.widgets.inputs import Choice, Field, Slider

Change: TypeAlias = Callable[[Experiment, Any], Experiment]
SEVERAL = " Type several numbers, with spaces between, to compare them."


def chosen(name: str, experiment: Experiment, value: Any) -> Experiment:
    return with_choices(experiment, **{name: value})


def _entered(setting: Setting, change: Change, experiment: Experiment, text: str) -> Experiment:
    """Several values make a run each."""
    first, *others = values = typed_values(setting, text)
    return compared(experiment, setting.name, values) if others else change(experiment, first)


def _with_method_setting(name: str, experiment: Experiment, value: float | None) -> Experiment:
    if value is None and name in (known := experiment.run.method.known):
        value = known[name].default
    return experiment.with_method(settings={name: value})


class EditForm(Form):
    """A refused edit is explained under its row."""

    unfolded = Signal()

    def __init__(self, store: Store, label_width: int, folded: str) -> None:
        """`folded` names some of the less usual settings, for the link that shows them."""
        super().__init__(label_width)
        self._store = store
        self.fields: dict[str, Field] = {}
        self.choices: dict[str, Choice] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self.pins: dict[str, QToolButton] = {}
        self._settings: dict[str, Setting] = {}
        self._applying: dict[str, bool] = {}
        self._last_tried: defaultdict[str, LastSeen] = defaultdict(LastSeen)
        self._of_methods: list[str] = []
        self.more = False
        self.brief = False  # only α, and the rows that a lesson's step names
        self._folded = folded
        self._seen: set[str] = set()  # rows that stay, so that none vanishes under the pointer
        self._last_subject = LastSeen()
        self.toggle = button(folded, "Show or hide the less usual settings.", self._fold, "link")

    def add_setting(self, name: str, *controls: QWidget, title: str = "") -> None:
        """A row for a declared setting, with its usual control unless others are given."""
        self._settings[name] = setting = SETTINGS[name]
        pins = [self._pin(name)] if name in SHARED else []
        controls = controls or (self.control(setting),)
        several = SEVERAL if isinstance(setting.kind, Number | Whole) else ""
        self.add(name, title or setting.label, setting.help + several, *controls, *pins)

    def add_method_settings(self, settings: Mapping[str, Setting]) -> None:
        """Rows that show only with an optimizer or a schedule that has that setting."""
        for name, setting in settings.items():
            # Its default differs from one optimizer to another.
            control = self.control(
                replace(setting, default=None), partial(_with_method_setting, name)
            )
            self.add(name, setting.label, setting.help, control)
            self._of_methods.append(name)

    def control(self, setting: Setting, change: Change | None = None, width: int = 0) -> QWidget:
        name, change = setting.name, change or partial(chosen, setting.name)
        if isinstance(setting.kind, OneOf):
            self.choices[name] = choice = Choice()
            choice.chosen.connect(self.editor(name, change))
            return choice
        if isinstance(setting.kind, Flag):
            self.ticks[name] = tick_box(setting.kind.words, setting.help, self.editor(name, change))
            return self.ticks[name]
        self.fields[name] = field = Field(setting.empty, width)
        field.entered.connect(self.editor(name, partial(_entered, setting, change)))
        return field

    def editor(self, name: str, change: Change) -> Callable[[Any], None]:
        return lambda value: self._store.edit(lambda e: change(e, value), name)

    def slider(self, name: str, notches: int, change: Change) -> Slider:
        slider = described(Slider(notches), f"{SETTINGS[name].label}, slider", SETTINGS[name].help)
        slider.held.connect(self._store.drag)
        slider.moved.connect(self.editor(name, change))
        return slider

    def _pin(self, name: str) -> QToolButton:
        def toggle(experiment: Experiment) -> Experiment:
            if name in experiment.run.own:
                return without_own(experiment, name)
            return with_own(experiment, **{name: experiment.value(name)})

        tip = f"{SETTINGS[name].label}: let this run have its own, or share it with the others."
        self.pins[name] = pin = icon_button("pin", tip, lambda: self._store.edit(toggle, name))
        pin.setObjectName("pin")
        pin.setCheckable(True)
        pin.setFixedSize(20, 22)
        return pin

    def present(self, state: State, instead: Mapping[str, Any]) -> None:
        """Show the selected run's settings, or the values `instead` of some."""
        experiment, own = state.experiment, state.experiment.run.own
        self.show_message(state.message)
        table, named = experiment.table, state.bookmark.controls if state.bookmark else ()
        if self._last_subject.update(table.lineage if table else None, self.more):
            self._seen.clear()
        for name, setting in self._settings.items():
            value = experiment.value(name)
            if value != setting.default or name in own:
                self._seen.add(name)
            usual = setting.usual or self.more or name in self._seen
            wanted = name in named or (name == "lr" if self.brief else usual)
            held = state.dragging and name in self._applying
            if wanted and not held and self._last_tried[name].update(experiment):
                self._applying[name] = applies(experiment, name)
                if name in self.choices and self._applying[name]:
                    self.choices[name].offer(offered(experiment, name))
            self.reveal(**{name: wanted and self._applying[name]})
            self.show_value(setting, instead.get(name, value))
        method = experiment.run.method
        for name in self._of_methods:
            if known := method.known.get(name):
                self.show_value(known, method.settings.get(name, known.default))
            usual = known is not None and (known.usual or self.more) and not self.brief
            self.reveal(**{name: usual or (known is not None and name in named)})
        for name, pin in self.pins.items():
            pinnable = name in own or (self.more and len(experiment.runs) > 1)
            pin.setVisible(pinnable and not self.brief)
            pin.setChecked(name in own)

    def show_value(self, setting: Setting, value: Any) -> None:
        if (name := setting.name) in self.fields:
            self.fields[name].show_text(setting.text(value))
        elif name in self.choices:
            self.choices[name].show_value(value)
        elif name in self.ticks:
            self.ticks[name].setChecked(value)

    def _fold(self) -> None:
        self.more = not self.more
        self.toggle.setText(f"Hide {self._folded.lower()}" if self.more else self._folded)
        self.unfolded.emit()
