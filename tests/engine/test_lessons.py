import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdviz
from gdviz.engine.result import solve
from gdviz.engine.saving import save_document
from gdviz.teaching.lessons import built_in, read_lesson

PATHS = {path.stem[3:]: path for path in built_in()}


def lesson_of(tmp_path, steps):
    (path := tmp_path / "mine.toml").write_text(f'title = "Mine"\n{steps}', encoding="utf-8")
    return read_lesson(path)


def test_a_step_goes_on_from_the_one_before(tmp_path):
    first, second = lesson_of(
        tmp_path,
        """
        [[steps]]
        title = "a"
        function = "bowl"
        runs = [{ lr = 0.2 }, { name = "Fast", optimizer = "adam", set.beta1 = 0.5 }]
        cursor = 3
        tried.options.lr = 0.4
        [[steps]]
        title = "b"
        options.iterations = 7
        """,
    ).steps
    runs = first.setup.experiment.runs
    assert [(r.title, r.colour, r.method.lr) for r in runs] == [
        ("Gradient descent", 0, 0.2),
        ("Fast", 1, None),
    ]
    assert runs[1].method.settings == {"beta1": 0.5}
    assert first.tried.experiment.runs[0].method.lr == 0.4
    assert second.setup.experiment == replace(first.setup.experiment, iterations=7)
    assert (first.setup.cursor, second.setup.cursor) == (3, 0)


def test_a_step_may_use_a_file_beside_the_lesson(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,3\n2,5\n3,7\n")
    (step,) = lesson_of(tmp_path, '[[steps]]\ntitle = "a"\nfile = "d.csv"').steps
    assert solve(step.setup.experiment).w == pytest.approx([2], rel=1e-4)
    save_document(tmp_path / "e.gdviz", replace(step.setup, cursor=4))
    (step,) = lesson_of(tmp_path, '[[steps]]\ntitle = "a"\nfile = "e.gdviz"').steps
    assert (step.setup.experiment.table.rows, step.setup.cursor) == (3, 4)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("", "step 1: Give it one of"),
        ('example = "homes"\nfunction = "bowl"', "step 1: Give it one of"),
        ('example = "homes"\npredcit = "?"', "predcit"),
        ('example = "homes"\noptions.lr = "fast"', "learning rate"),
        ('example = "homes"\noptions.start = [1]', "step 1: The start needs 2"),
        ('example = "homes"\nview.sped = 1', "no “sped”"),
        ('example = "homes"\nview.speed = nan', "speed"),
        ('example = "homes"\ntried.cursor = -1', "cursor"),
        ('function = "__import__(1)"', "step 1"),
        ('file = "/data.csv"', "must be relative"),
        ('file = "gone.csv"', "gone.csv"),
        ("columns = {}", "step 1"),
        ('example = "homes"\nchoices = ["a", "b"]\nanswer = "c"', "none of the choices"),
        ('example = "homes"\nanswer = nan', "finite"),
        ('example = "homes"\nhide = ["star"]', "star"),
        ('example = "homes"\ncontrols = ["alpha"]', "No control is “alpha”"),
        ('example = "iris"\nclick = 1', "two parameters"),
        ('example = "homes"\nclick = 1\ntried.options.scale = "zscore"', "two parameters"),
        ('saved = "{}"', "damaged"),
        ('saved = "{}"\ndata = 1', "no table 1"),
        ("example = ", "line 4"),
    ],
)
def test_a_mistake_is_named(tmp_path, lines, said):
    with pytest.raises(gdviz.InputError, match=said):
        lesson_of(tmp_path, f'[[steps]]\ntitle = "a"\n{lines}\n')


VALUES = st.sampled_from(
    ['""', '"end"', '"rings"', "0", "-1", "3", "1e308", "nan", "inf", "9" * 30, "true", "[]", "{}",
     "[[]]", "[{}]", '["a", 1]', "[nan, inf]", "[1, 2]", "2020-01-01", '"\\u0000"', "{ a = 1 }"]
)  # fmt: skip
KEYS = """title try example function file generate generate.shape generate.rows generate.noise
    columns columns.x runs cursor view view.pages view.pair view.speed view.plane tried tried.runs
    tried.cursor options options.target options.features options.categorical options.positive
    options.degree options.l2 options.validation options.lr options.set options.set.beta
    choices answer within click hide controls saved data tried.saved tables
    options.start options.seed options.iterations options.batch_size""".split()  # noqa: SIM905


@settings(max_examples=100)
@given(st.sampled_from(list(PATHS.values())), st.data())
def test_a_damaged_lesson_is_read_or_refused(tmp_path_factory, original, data):
    lines = original.read_text(encoding="utf-8").splitlines()
    for _ in range(data.draw(st.integers(1, 2))):
        at = data.draw(st.integers(0, len(lines) - 1))
        key = data.draw(st.sampled_from(KEYS) | st.just(lines[at].partition(" =")[0]))
        lines[at] = data.draw(st.one_of(VALUES.map(f"{key} = ".__add__), st.text(max_size=3)))
    (path := tmp_path_factory.getbasetemp() / "damaged.toml").write_bytes("\n".join(lines).encode())
    try:
        lesson = read_lesson(path)
    except gdviz.InputError as error:
        assert "damaged.toml" in str(error)
    else:
        assert len(lesson.steps) == len(tomllib.loads("\n".join(lines))["steps"])


def test_the_manuals_lesson_runs(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    (path := tmp_path / "a.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    first, race = read_lesson(path).steps
    slow, fast = (solve(one.experiment) for one in (first.setup, first.tried))
    assert slow.cost > 10 * fast.cost and first.question.truth == "Not yet"
    assert race.setup.experiment.runs[1].title == "Heavy ball"
