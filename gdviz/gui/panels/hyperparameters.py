"""The runs, and the settings of the selected one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from gdviz.common.numbers import parse_number, parse_whole, round_down, typed
from gdviz.data.scaling import SCALINGS
from gdviz.engine.course import Course, automatic_rate, with_start
from gdviz.engine.editing import with_own_scale
from gdviz.engine.experiment import Experiment, settings_of
from gdviz.engine.options import parse_start
from gdviz.engine.wording import rate_line
from gdviz.gui.presenter import Presenter
from gdviz.gui.state import State
from gdviz.gui.store import Store
from gdviz.gui.widgets.controls import (
    Line,
    button,
    column,
    icon_button,
    label,
    row,
    set_tip,
    styled,
)
from gdviz.gui.widgets.form import Card, Form
from gdviz.gui.widgets.inputs import Choice, Field, Slider
from gdviz.gui.widgets.run_list import RunList
from gdviz.maths.optimizers import OPTIMIZERS
from gdviz.maths.schedules import SCHEDULES

NOTCHES = 400
PENALTIES = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
SETTINGS = {
    name: setting
    for owner in OPTIMIZERS
    for schedule in SCHEDULES
    for name, setting in settings_of(owner, schedule).items()
}


class HyperparameterPanel(Card, Presenter):
    def __init__(self, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.watch(store)
        self.fields: dict[str, Field] = {}
        self._more = False
        self._toggle = button(
            "More", "Show or hide batches, schedules and the seed.", self._toggle_more, "link"
        )
        self._form = form = Form(102)
        self._add_basics(form)
        self._add_extras(form)
        self.runs = RunList(store)
        manage, menu = (
            icon_button("more", "Duplicate, branch, rename or delete the run"),
            QMenu(self),
        )
        menu.addActions(
            [actions[f"{verb}_run"] for verb in ("duplicate", "branch", "rename", "delete")]
        )
        manage.setMenu(menu)
        add = button(
            "Add run", "Race another optimizer from the same start.", actions["add_run"].trigger
        )
        self.setLayout(
            column(row(label("Descent", "title"), None, add, manage, spacing=2), self.runs, form)
        )

    def _field(
        self, name: str, empty: str, change: Callable[[Experiment, str], Experiment], width: int = 0
    ) -> Field:
        self.fields[name] = field = Field(empty, width)
        field.entered.connect(lambda text: self.store.edit(lambda e: change(e, text), name))
        return field

    def _choice(
        self,
        name: str,
        options: Mapping[object, str],
        change: Callable[[Experiment, str], Experiment],
    ) -> Choice:
        choice = Choice(options)
        choice.chosen.connect(lambda value: self.store.edit(lambda e: change(e, value), name))
        return choice

    def _slider(
        self, name: str, notches: int, change: Callable[[Experiment, int], Experiment]
    ) -> Slider:
        slider = Slider(notches)
        slider.held.connect(self.store.drag)
        slider.moved.connect(lambda notch: self.store.edit(lambda e: change(e, notch), name))
        return slider

    def _add_basics(self, form: Form) -> None:
        self.optimizer = self._choice(
            "optimizer",
            {k: o.title for k, o in OPTIMIZERS.items()},
            lambda e, name: e.with_method(optimizer=name),
        )
        form.add(
            "optimizer", "Optimizer", "The rule that turns a gradient into a step.", self.optimizer
        )
        self.rate = self._slider(
            "lr", NOTCHES, lambda e, notch: e.with_method(lr=self._rate_at(notch))
        )
        rate = self._field(
            "lr", "auto", lambda e, text: e.with_method(lr=parse_number(text) if text else None), 66
        )
        form.add(
            "lr",
            "Learning rate α",
            "The size of each step. Too small crawls; too large blows up.",
            self.rate,
            rate,
        )
        self._limit = Line()
        self._limit.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._automatic = button(
            "auto",
            "Let gdviz choose α from the curvature.",
            lambda: self.store.edit(lambda e: e.with_method(lr=None), "lr"),
            "link",
        )
        form.add_wide(self._limit, self._automatic)
        for name, setting in SETTINGS.items():
            field = self._field(name, "", lambda e, text, name=name: _with_setting(e, name, text))  # type: ignore[misc]
            form.add(name, f"{setting.title} {setting.symbol}", setting.help, field)
        iterations = self._field(
            "iterations",
            "until converged",
            lambda e, text: replace(e, iterations=parse_whole(text)),
        )
        form.add(
            "iterations",
            "Iterations",
            "How many updates to make. Leave it empty to go on until the run converges.",
            iterations,
        )
        form.add(
            "start",
            "Start",
            "The weights, then the bias, at iteration 0. You can also click on the contour.",
            self._field("start", "zeros", self._with_start),
        )
        self.penalty = self._slider(
            "l2", len(PENALTIES) - 1, lambda e, notch: e.with_problem(l2=PENALTIES[notch])
        )
        penalty = self._field(
            "l2", "0", lambda e, text: e.with_problem(l2=parse_number(text or "0")), 66
        )
        form.add(
            "l2",
            "L2 penalty λ",
            "Adds λ Σw² / 2m to the cost, which pulls the weights towards zero.",
            self.penalty,
            penalty,
        )

    def _add_extras(self, form: Form) -> None:
        batch = self._field(
            "batch_size", "all rows", lambda e, text: e.with_method(batch_size=parse_whole(text))
        )
        form.add(
            "batch_size",
            "Batch size",
            "Rows behind each gradient: 1 is stochastic descent, a few are a mini-batch.",
            batch,
        )
        self.schedule = self._choice(
            "schedule",
            {k: s.title for k, s in SCHEDULES.items()},
            lambda e, name: e.with_method(schedule=name),
        )
        form.add("schedule", "Schedule", "How α changes as the run goes on.", self.schedule)
        self.scale = self._choice(
            "own_scale",
            {None: "As for the data", **{k: s.title for k, s in SCALINGS.items()}},
            with_own_scale,
        )
        form.add(
            "own_scale",
            "Scaling",
            "This run's own scaling, so that raw can race scaled.",
            self.scale,
        )
        seed = self._field("seed", "0", lambda e, text: replace(e, seed=parse_whole(text) or 0))
        form.add(
            "seed",
            "Seed",
            "The same seed gives the same shuffles and the same validation split.",
            seed,
        )
        form.add_wide(None, self._toggle)

    def _toggle_more(self) -> None:
        self._more = not self._more
        self.present(self.store.state)

    def _with_start(self, experiment: Experiment, text: str) -> Experiment:
        start = parse_start(text) or None
        landscape = self.store.state.scene.trace.landscape
        if start and len(start) == len(landscape.names):
            return with_start(experiment, landscape, np.array(start))
        return replace(experiment, start=start)

    def _rate_at(self, notch: int) -> float:
        low, high = self._decades
        return round_down(10 ** (low + (high - low) * notch / NOTCHES), 3)

    def present(self, state: State) -> None:
        experiment, course = state.experiment, state.scene.trace.course
        if not self.changed("form", experiment, course, state.message, self._more):
            return
        method, data = experiment.run.method, experiment.table is not None
        self._form.show_message(state.message)
        known, more = settings_of(method.optimizer, method.schedule), self._more
        self._toggle.setText("Less" if more else "More")
        self._form.reveal(
            l2=data,
            batch_size=data and (more or bool(method.batch_size)),
            schedule=more or method.schedule != "constant",
            own_scale=data and (more or bool(experiment.run.scale)),
            seed=data and more,
            **{name: name in known and (more or name != "epsilon") for name in SETTINGS},
        )
        self.optimizer.show_value(method.optimizer)
        set_tip(self.optimizer, OPTIMIZERS[method.optimizer].help)
        self.schedule.show_value(method.schedule)
        self.scale.show_value(experiment.run.scale)
        l2 = experiment.problem.l2
        self.penalty.show_value(sum(notch <= l2 for notch in PENALTIES) - 1)
        texts = {name: typed(value) for name, value in method.values(tuple(known.values())).items()}
        texts |= {
            "lr": typed(method.lr or course.stage.lr),
            "iterations": "" if experiment.iterations is None else str(experiment.iterations),
            "start": ", ".join(typed(value, 6) for value in course.origin)
            if any(course.origin) or not data
            else "",
            "l2": typed(l2),
            "batch_size": str(method.batch_size or ""),
            "seed": str(experiment.seed),
        }
        for name, text in texts.items():
            self.fields[name].show_text(text)
        self._present_rate(method.lr, course)

    def _present_rate(self, chosen: float | None, course: Course) -> None:
        stage, limit = course.stage, course.stable_rate
        if self.changed("decades", course.landscape, stage.method.optimizer, limit):
            suits = automatic_rate(
                stage.optimizer, course.landscape, course.start, stage.batch_size
            )
            top = limit * (2 if course.landscape.quadratic else 30) if limit else 30 * suits
            self._decades = math.log10(suits) - 2.5, min(math.log10(top), 308)
        low, high = self._decades
        self.rate.show_value(round(NOTCHES * (math.log10(chosen or stage.lr) - low) / (high - low)))
        self._limit.setText(
            " · ".join(filter(None, ["" if chosen else "automatic", rate_line(course)]))
        )
        styled(
            self._limit,
            role="error" if limit and course.landscape.quadratic and stage.lr >= limit else "muted",
        )
        self._automatic.setVisible(chosen is not None)


def _with_setting(experiment: Experiment, name: str, text: str) -> Experiment:
    method = experiment.run.method
    default = settings_of(method.optimizer, method.schedule).get(name, SETTINGS[name]).default
    return experiment.with_method(settings={name: parse_number(text) if text else default})
