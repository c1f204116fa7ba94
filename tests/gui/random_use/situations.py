"""Ways into the states that chance alone would seldom reach."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gdviz.common.errors import InputError
from gdviz.data.generators import SHAPES, generate
from gdviz.engine.experiment.editing import with_source
from gdviz.engine.experiment.examples import examples
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.formats import write_numbers
from gdviz.maths.functions.named import FUNCTIONS
from gdviz.teaching.lessons import built_in
from tests.gui.cases import EVERY_MODEL, EXTREME_FORMULAS, EXTREMES, for_model
from tests.programs import samples

FILES = {
    "plain.csv": "size,town,price\n1,a,3\n2,b,5\n4,,6\n5,a,\n7,b,9\n",
    "ambiguous.csv": "x;y\n1;1.041\n2;2.555\n4;3.147\n",
    "unnamed.txt": "1 5 0\n2 3 1\n4 -999 0\n5 1 1\n",
    "empty.csv": "",
    "history.csv": "iteration,w1,b\n0,0,0\n1,13,8\n",
    "program.py": samples.ONE_FEATURE,
}


def example(user):
    user.window.sources.open_example(user.say(user.pick(list(examples()))))


def function(user):
    formulas = [*FUNCTIONS, *EXTREME_FORMULAS, "sqrt(-1)"]
    user.window.sources.open_function(user.say(user.pick(formulas)))


def made_up_data(user):
    """The runs stay, as when a file is opened."""
    table = generate(*user.say((user.pick(list(SHAPES)), user.pick([5, 60, 60, 3000]))))
    user.store.open(with_source(user.store.state.experiment, table))


def any_model(user):
    options = user.say(user.pick(EVERY_MODEL))
    columns = user.pick([1, 2, 2, 4])
    table = {name: [user.random.gauss() for _ in range(20)] for name in [*"abcd"[:columns], "y"]}
    user.store.open(open_experiment(for_model(table, options["model"]), **options))


def extreme_table(user):
    options, table = user.say((user.pick(EVERY_MODEL), user.pick(EXTREMES)))
    try:
        source = for_model(table, options["model"])
        user.store.open(open_experiment(source, target="y", **options))
    except InputError as error:
        user.store.complain(error)


def network(user):
    user.store.open(open_experiment(example="xor", iterations=30))


def one_parameter(user):
    user.store.open(open_experiment(example="two-points", bias=False, iterations=20))


def images(user):
    user.store.open(open_experiment(example="digits", rows=60, iterations=5))


def data_file(user):
    user.window.sources.open_file(user.say(user.pick(user.files())))


def lesson(user):
    path, chosen = user.pick(list(built_in().items()))
    at = user.random.randrange(len(chosen.steps))
    user.say((path.name, at))
    user.window.teaching.open(path, at)
    user.qtbot.waitUntil(lambda: not user.store.state.task, timeout=30_000)
    bar = user.window.lesson
    user.attend_to(bar, user.window.page("contour"), bar.asking, bar.asking)


def edited_weight(user):
    """It opens the pop-up, which then gets the next moves."""
    if not user.can("page", "network"):
        network(user)
    user.qtbot.waitUntil(lambda: user.store.state.settled, timeout=30_000)
    user.store.show_page("network")
    user.window.player.seek(user.pick([0, 1, 5]))
    if user.can("page", "network") and (view := user.window.page("network")).isVisible():
        view.setFocus()
        for key in (user.pick([Qt.Key.Key_Right, Qt.Key.Key_Down]), Qt.Key.Key_Return):
            user.qtbot.keyClick(view, key)


def export(user):
    """Where it is not waited for, the next moves may cancel it."""
    user.do("command", "export")
    dialog = QApplication.activeModalWidget()
    for choice in (dialog.format, dialog.view):
        user.hands.choose(choice)
    user.say((dialog.format.value, dialog.view.value))
    dialog.size_field.setText("320x200")
    dialog.accept()
    if user.random.random() < 0.7:
        user.settle(user.window)


def own_history(user):
    """It is right for the run on show, until that changes."""
    state = user.store.state
    if state.settled and state.results.finished and not state.hides_future:
        write_numbers(path := user.folder / "own.csv", state.document, known=state.results.traces)
        user.window.homework.open(path)


def own_program(user):
    user.window.programs.open([user.folder / "program.py"])


WEIGHTS = {
    example: 6,
    function: 3,
    made_up_data: 3,
    any_model: 8,
    extreme_table: 6,
    network: 2,
    one_parameter: 1,
    images: 1,
    data_file: 3,
    lesson: 8,
    edited_weight: 4,
    export: 8,
    own_history: 2,
    own_program: 0.3,
}
