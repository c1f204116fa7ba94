import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdviz
from gdviz.cli import main
from gdviz.data.edits import set_values
from gdviz.data.scaling import SCALINGS
from gdviz.data.table import Column, Table
from gdviz.engine.experiment.experiment import EarlierMethod, Experiment, Method, Run
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.result import solve
from gdviz.engine.saving import DataNotFound, Document, load_document, save_document, storage
from gdviz.maths.optimizers import OPTIMIZERS
from gdviz.maths.schedules import SCHEDULES

VERSION_1 = Path(__file__).with_name("version-1.gdviz")

methods = (
    st.builds(
        Method,
        st.sampled_from([name for name, one in OPTIMIZERS.items() if not one.needs_all_rows]),
        st.none() | st.floats(1e-9, 2),
        batch_size=st.none() | st.integers(1, 9),
        schedule=st.sampled_from(list(SCHEDULES)),
    )
    | st.builds(
        Method, st.just("adam"), settings=st.fixed_dictionaries({"beta1": st.floats(0, 0.9)})
    )
    | st.builds(Method, st.sampled_from(list(OPTIMIZERS)))
)
runs = st.builds(
    Run,
    methods,
    st.text(max_size=5),
    st.integers(0, 11),
    st.booleans(),
    st.fixed_dictionaries(
        {},
        optional={
            "scale": st.sampled_from(list(SCALINGS)),
            "degree": st.integers(1, 3),
            "l2": st.floats(0, 5),
            "seed": st.integers(0, 9),
        },
    ),
    st.lists(st.builds(EarlierMethod, methods, st.integers(0, 9)), max_size=2).map(tuple),
)


@st.composite
def documents(draw):
    seed = draw(st.integers(0, 2**63 - 1))
    random = np.random.default_rng(seed)
    if draw(st.integers(0, 3)):
        x = random.normal(size=20) * 10.0 ** draw(st.integers(-9, 9))
        x[:3] = np.nan, -0.0, 5e-324
        columns = (
            Column("x " + draw(st.text(max_size=4)), x),
            Column("town", np.arange(20) % 3.0, "text", ("<b>", "Köln", "null")),
            Column("y", np.arange(20) % 2.0),
        )
        experiment = open_document(
            Table("made up", columns, ("A note.",)),
            model=draw(st.sampled_from(["linear", "logistic", "softmax"])),
            degree=draw(st.integers(1, 2)),
            scale=draw(st.sampled_from(list(SCALINGS))),
            bias=draw(st.booleans()),
            l2=draw(st.floats(0.01, 10)),
            validation=draw(st.sampled_from([0, 0.2])),
        ).experiment
    else:
        function = draw(st.sampled_from(["rosenbrock", "sin(x) + y^2"]))
        experiment = Experiment(function, start=tuple(random.normal(size=2)))
    racing = tuple(draw(st.lists(runs, min_size=1, max_size=3)))
    experiment = replace(
        experiment, runs=racing, selected=len(racing) - 1, iterations=np.int64(12), seed=seed
    )
    viewing = Viewing(
        follow=draw(st.booleans()), pages=("sweep",), speed=draw(st.none() | st.just(5))
    )
    return Document(experiment, viewing, draw(st.integers(0, 2**31 - 1)))


def cells(table):
    return [
        (c.name, c.kind, c.levels, c.identifier, repr(c.values.tolist())) for c in table.columns
    ]


@settings(max_examples=20)
@given(documents(), st.booleans())
def test_a_reopened_experiment_makes_identical_runs(tmp_path_factory, document, large):
    path = tmp_path_factory.mktemp("saved") / "a.gdviz"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "MAX_EMBEDDED", 0 if large else 100)
        save_document(path, document)
    opened, before = load_document(path), document.experiment
    after = opened.experiment
    assert replace(opened, experiment=replace(after, source=before.source)) == document
    assert cells(after.table) == cells(before.table) if before.table else after == before
    for index in range(len(before.runs)):
        old, new = (solve(replace(one, selected=index)) for one in (before, after))
        assert old.path.tobytes() == new.path.tobytes()
        assert old.costs.tobytes() == new.costs.tobytes()


def test_version_1_still_opens():
    document = load_document(VERSION_1)
    experiment = document.experiment
    assert (document.cursor, document.viewing.cost_axis, experiment.seed) == (3, "linear", 7)
    assert [run.title for run in experiment.runs] == ["By hand", "Momentum"]
    assert experiment.runs[1].method.settings == {"beta": 0.5}
    assert experiment.table.column("town").levels == ("Köln", "Oslo")
    assert gdviz.fit(VERSION_1).path[1].tolist() == [6.5, 4]


def test_version_1_gives_the_numbers_that_it_gave():
    """As the first release computed them: four runs, one with its own scaling and one a branch."""
    released = [
        [0.17480990974224217, -0.05165934608806587, -0.6957102626135319],
        [0.05512541373724145, -0.2036170948270953, -0.6858008892886411],
        [0.14697505069803196, -0.10417673891461918, -0.7033594626098074],
        [0.10193102062774867, -0.1478312078525317, -0.5121094433035845],
    ]
    experiment = load_document(VERSION_1.with_name("version-1-race.gdviz")).experiment
    assert [run.own for run in experiment.runs] == [{}, {"scale": "minmax"}, {}, {}]
    ends = [solve(replace(experiment, selected=at)).parameters for at in range(4)]
    np.testing.assert_allclose(ends, released, rtol=1e-13)


def test_a_key_that_version_1_ignored_is_still_ignored(tmp_path):
    text = VERSION_1.read_text("utf-8").replace('"l2": 0.0', '"l2": 0.0, "l1": 99')
    (path := tmp_path / "a.gdviz").write_text(text, "utf-8")
    assert gdviz.fit(path).path[1].tolist() == [6.5, 4]


def test_a_new_file_is_version_2_and_an_unknown_setting_is_refused(tmp_path):
    save_document(path := tmp_path / "a.gdviz", open_document(example="homes", loss="huber", l1=2))
    text = path.read_text("utf-8")
    assert json.loads(text)["version"] == 2
    assert gdviz.fit(path).cost == gdviz.fit(example="homes", loss="huber", l1=2).cost
    path.write_text(text.replace('"l1":', '"dropout": 0.5, "l1":'), "utf-8")
    with pytest.raises(gdviz.InputError, match="setting “dropout”"):
        load_document(path)


def test_the_manuals_file_opens(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "experiments.md").read_text(encoding="utf-8")
    (path := tmp_path / "a.gdviz").write_text(manual.split("```json")[1].split("```")[0])
    assert gdviz.fit(path).path[1].tolist() == [6.5, 4]


def test_options_override_a_saved_experiment(capsys):
    with pytest.raises(SystemExit):
        main(["fit", str(VERSION_1), "--lr", "0.02", "--iterations", "1", "--json"])
    assert json.loads(capsys.readouterr().out)["w"] == [13]
    with pytest.raises(gdviz.InputError, match="reading options"):
        gdviz.fit(VERSION_1, separator=";")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version": 1', '"version": 3, "cursor": "new"', "newer gdviz"),
        ('"format": "gdviz"', '"format": "other"', "no gdviz experiment"),
        ('"lr": 0.01', '"lr": -1', "learning rate"),
        ('"target": "price"', '"target": "cost"', "no column “cost”"),
        ('"name": "town"', '"name": "size"', "one name"),
        ("300.0,", "", "as many"),
        ('"Köln",', "", "none of its labels"),
        ('"speed": 20', '"speed": 0', "speed"),
    ],
)
def test_damage_is_named(tmp_path, old, new, said):
    text = VERSION_1.read_text(encoding="utf-8")
    (path := tmp_path / "a.gdviz").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(gdviz.InputError, match=said):
        load_document(path)


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A document whose data counts as too large to embed."""
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 2)
    (tmp_path / "course" / "data").mkdir(parents=True)
    (source := tmp_path / "course" / "data" / "d.csv").write_text("1;2,5\n2;4,5\n3;7\n4;8\n")
    return open_document(source, header=True, separator=";")


def test_large_data_is_referred_to_and_moves_with_its_folder(large, tmp_path):
    assert save_document(tmp_path / "course" / "a.gdviz", large).samefile(large.data_file)
    shutil.move(tmp_path / "course", tmp_path / "moved")
    text = (tmp_path / "moved" / "a.gdviz").read_text("utf-8")
    assert json.loads(text)["data"]["path"] == "data/d.csv" and tmp_path.name not in text
    opened = load_document(tmp_path / "moved" / "a.gdviz")
    assert cells(opened.experiment.table) == cells(large.experiment.table)
    assert opened.reading == large.reading


def test_moved_or_changed_data_is_reported_and_can_be_located(large, tmp_path):
    save_document(path := tmp_path / "a.gdviz", large)
    elsewhere = large.data_file.rename(tmp_path / "other.csv")
    with pytest.raises(DataNotFound, match="moved"):
        load_document(path)
    large.data_file.write_text("1;2,5\n2;4,5\n3;7\n4;9\n")
    with pytest.raises(DataNotFound, match="changed"):
        load_document(path)
    assert load_document(path, elsewhere).data_file == elsewhere


@pytest.mark.parametrize("trouble", ["edited", "deleted", "changed"])
def test_large_data_that_no_file_holds_is_saved_beside(large, tmp_path, trouble):
    if trouble == "edited":
        table = set_values(large.experiment.table, 0, {large.experiment.problem.target: 0.1})
        large = replace(large, experiment=replace(large.experiment, source=table))
    else:
        large.data_file.unlink() if trouble == "deleted" else large.data_file.write_text("a\n1\n")
    beside = save_document(path := tmp_path / "a.gdviz", large)
    assert beside.parent.samefile(tmp_path)
    assert cells(load_document(path).experiment.table) == cells(large.experiment.table)
    beside.write_bytes(bytes(beside.stat().st_size))
    with pytest.raises(DataNotFound, match="changed"):
        load_document(path)
    save_document(path, large)
    assert cells(load_document(path).experiment.table) == cells(large.experiment.table)


@pytest.mark.parametrize("name", ["/data/d.csv", "C:/d.csv", "\\\\server\\share\\d.csv"])
def test_an_absolute_path_is_refused(large, tmp_path, name):
    save_document(path := tmp_path / "a.gdviz", large)
    contents = json.loads(path.read_bytes())
    contents["data"]["path"] = name
    path.write_text(json.dumps(contents))
    with pytest.raises(gdviz.InputError, match="must be relative"):
        load_document(path)


def test_a_full_disk_leaves_the_old_file(large, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = Path(shutil.copy(VERSION_1, tmp_path))
    monkeypatch.setattr(os, "fsync", full)
    for document in (large, replace(large, data_file=None)):
        with pytest.raises(gdviz.InputError, match="No space left"):
            save_document(path, document)
    assert path.read_bytes() == VERSION_1.read_bytes()
    assert {file.name for file in tmp_path.iterdir()} == {path.name, "course"}


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_kill_during_a_save_leaves_the_old_file(tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path))
    code = """if True:
        import os, pathlib, sys
        from gdviz.engine.experiment.opening import open_document
        from gdviz.engine.saving import save_document
        assert "msgspec" not in sys.modules, "it would slow the start"
        os.fsync = lambda _: os.kill(os.getpid(), 9)
        save_document(pathlib.Path(sys.argv[1]), open_document(function="bowl"))
    """
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -signal.SIGKILL
    assert path.read_bytes() == VERSION_1.read_bytes()


ODD = [None, True, -1, 0, 2, 1.5, 1e308, 10**30, "", "x", "\0", "y" * 999, [], [None], [[]], {}]
ODD += [{"name": "t", "columns": []}, "linked", "beside", "text", "size", "logistic"]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """One file for each way of storing data."""
    folder, document = tmp_path_factory.mktemp("damaged"), load_document(VERSION_1)
    (folder / "d.csv").write_text("x,y\n1,3\n2,5\n4,6\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "MAX_EMBEDDED", 0)
        save_document(folder / "beside.gdviz", document)
        save_document(folder / "linked.gdviz", open_document(folder / "d.csv"))
    return [Path(shutil.copy(VERSION_1, folder)), folder / "beside.gdviz", folder / "linked.gdviz"]


@settings(max_examples=250)
@given(st.integers(0, 2), st.data())
def test_a_damaged_file_runs_or_is_refused(originals, which, data):
    text = originals[which].read_bytes()
    if data.draw(st.integers(0, 3)):
        holder, key = data.draw(st.sampled_from(list(places(contents := json.loads(text)))))
        holder[key] = data.draw(st.sampled_from(ODD))
        if not data.draw(st.integers(0, 5)):
            del holder[key]
        text = json.dumps(contents).encode()
    else:
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.sampled_from([0, 1, 9999]))
        text = text[:at] + data.draw(st.binary(max_size=3)) + text[at + cut :]
    (path := originals[which].with_name("damaged.gdviz")).write_bytes(text)
    try:
        result = gdviz.fit(path, iterations=2)
    except gdviz.InputError as error:
        assert str(error)
    else:
        assert result.status in ("converged", "diverged", "unfinished")
