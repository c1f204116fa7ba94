"""Histories come from a student's code written here, which shares nothing with the engine."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdviz
from gdviz.common.progress import Cancelled, listening
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.runs.planning import plan_runs
from gdviz.teaching.checking import History, compare, rate, read_history
from gdviz.teaching.checking.misfit import misfits

RNG = np.random.default_rng(3)
X = RNG.normal(1, 1, (12, 3)).round(2)
Y = {
    "linear": (X @ [2, -1, 0.5] + 3 + RNG.normal(size=12)).round(2),
    "logistic": np.arange(12) % 3 // 2,
}
Y["logistic"] = 1 - Y["logistic"]
MISTAKES = [
    "missing-mean", "factor-two", "wrong-sign", "sequential-update", "bias-not-updated",
    "bias-penalised", "missing-sigmoid", "other-learning-rate",
]  # fmt: skip
COLUMNS = ["iteration", "cost", "w1", "w2", "w3", "b"]


def gradient(X, y, w, b, model="linear", l2=0.0, mistake=None):
    z = X @ w + b
    a = z if model == "linear" or mistake == "missing-sigmoid" else 1 / (1 + np.exp(-z))
    m = 1 if mistake == "missing-mean" else len(y)
    dz = (a - y) * {"factor-two": 2, "wrong-sign": -1}.get(mistake, 1)
    db = (dz.sum() + l2 * b * (mistake == "bias-penalised")) / m
    return (X.T @ dz + l2 * w) / m, 0 * db if mistake == "bias-not-updated" else db


@np.errstate(all="ignore")
def student(model="linear", mistake=None, steps=20, lr=0.1, l2=2.0, beta=0.0, X=X, dtype=float):
    """Rows of iteration, cost, w and b."""
    X, y, w, b = X.astype(dtype), Y[model].astype(dtype), np.zeros(3, dtype), dtype(0)
    rows, vw, vb = [], 0, 0
    lr *= 0.37 if mistake == "other-learning-rate" else 1
    for t in range(steps + 1):
        z = X @ w + b
        loss = (z - y) ** 2 / 2 if model == "linear" else np.logaddexp(0, z) - y * z
        rows.append([t, loss.mean() + l2 * w @ w / (2 * len(y)), *w, b])
        dw, db = gradient(X, y, w, b, model, l2, mistake)
        w = w - lr * (vw := beta * vw + dw)
        if mistake == "sequential-update":
            db = gradient(X, y, w, b, model, l2)[1]
        b = b - lr * (vb := beta * vb + db)
    return np.array(rows, dtype=float)


def plan_for(model="linear", **options):
    options = {"scale": "none", "lr": 0.1, "l2": 2.0} | options
    return plan_runs(open_experiment(X, Y[model], model=model, **options))[0]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    file = tmp_path_factory.mktemp("homework") / "theirs.csv"

    def check(rows, columns=COLUMNS, form=".17g", header=True, **options):
        if not isinstance(rows, str):
            picked = [COLUMNS.index(name) for name in columns]
            lines = [[format(row[j], form if j else ".0f") for j in picked] for row in rows]
            rows = "\n".join(map(",".join, [columns] * header + lines))
        file.write_text(rows, encoding="utf-8")
        plan = plan_for(**options)
        return compare(plan, read_history(file, plan))

    return check


def counted_from_first_update(rows):
    return np.column_stack([rows[:-1, 0], rows[1:, 1:]])


def cost_before_update(rows):
    return np.column_stack([rows[:-1, :2], rows[1:, 2:]])


FORMS = {
    "whole": lambda rows: {"rows": rows},
    "4 places": lambda rows: {"rows": rows, "form": ".4f"},
    "4 digits": lambda rows: {"rows": rows, "form": ".4g"},
    "cost only": lambda rows: {"rows": rows, "columns": ["cost"], "header": False},
    "every 5th": lambda rows: {"rows": rows[::5], "form": ".5f"},
    "after the update": lambda rows: {"rows": counted_from_first_update(rows)},
    "cost before": lambda rows: {"rows": cost_before_update(rows), "form": ".6f"},
    "cost last, bare": lambda rows: {
        "rows": rows, "columns": ["iteration", *COLUMNS[2:], "cost"], "header": False
    },
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("model", Y)
def test_a_right_run_matches_in_each_form(check, form, model):
    verdict = check(**FORMS[form](student(model)), model=model)
    assert (verdict.matches, verdict.mistake) == (True, None), verdict.message


@pytest.mark.parametrize("turn", range(3))
@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_is_named_in_several_forms(check, mistake, turn):
    """Each form gets three mistakes, and each mistake both models."""
    form = [*FORMS.values()][(MISTAKES.index(mistake) + 3 * turn) % len(FORMS)]
    model = "logistic" if turn == 1 or mistake == "missing-sigmoid" else "linear"
    verdict = check(**form(student(model, mistake)), model=model)
    assert (verdict.matches, verdict.mistake) == (False, mistake), verdict.message


def test_the_first_wrong_iteration_comes_with_both_values(check):
    rows = student()
    right = rows[7, 3]
    rows[7:, 3] += 0.25
    verdict = check(rows)
    assert (verdict.first_wrong_iteration, verdict.mistake) == (7, "unknown")
    assert all(f"{abs(value):.6g}" in verdict.message for value in (right, right + 0.25))


def test_iterations_are_told_in_our_numbering(check):
    verdict = check(counted_from_first_update(student(mistake="bias-penalised")))
    assert verdict.first_wrong_iteration == 2
    assert "after the first update" in verdict.message


def test_other_mistakes_with_the_same_numbers_are_named(check):
    verdict = check(student(mistake="factor-two", l2=0), l2=0)
    assert verdict.mistake == "factor-two"
    assert "learning rate is 0.2 " in verdict.message


def test_an_odd_rate_is_found(check):
    verdict = check(student(lr=0.1 / 7), form=".9f")
    assert "0.0142857" in verdict.message


def test_a_rate_is_found_with_the_few_tries_that_large_data_allows(check, monkeypatch):
    monkeypatch.setattr(rate, "FIRST_WORK", 0)
    verdict = check(student("logistic", lr=0.0084292892), form=".4f", model="logistic")
    assert "learning rate is 0.008429" in verdict.message


def test_the_search_for_a_rate_soon_gives_up(check, monkeypatch):
    rounds, rows = [], student()
    rows[1:, 3] *= 2
    monkeypatch.setattr(rate, "misfits", lambda *given: rounds.append(1) or misfits(*given))
    assert check(rows).mistake == "unknown"
    assert len(rounds) <= 6  # two for each way to number the rows


def test_unnumbered_rows_may_be_far_apart(check):
    assert check(student(steps=400, lr=0.01)[::100], ["cost"], ".6f", lr=0.01).matches


@pytest.mark.parametrize("mistake", [None, "missing-mean"])
def test_a_history_may_overflow(check, mistake):
    assert check(student(mistake=mistake, lr=30, steps=200), lr=30).mistake == mistake


def test_turning_into_nan_is_no_match(check):
    rows = student()
    rows[4:, 1:] = np.nan
    assert check(rows).first_wrong_iteration == 4


def test_rounding_errors_that_chaos_magnifies_are_forgiven(check):
    rows = student("logistic", lr=12, l2=0, steps=600)
    ours = gdviz.fit(X, Y["logistic"], scale="none", lr=12, iterations=600)
    assert np.allclose(ours.path[:4], rows[:4, 2:])
    assert check(rows, model="logistic", lr=12, l2=0).matches


@pytest.mark.parametrize(
    ("kept", "iterations", "missing"),
    [
        (slice(1), None, "only the start"),
        (slice(1), 1, "Iteration 1 is missing"),
        (slice(1), 0, None),
        (slice(19), 20, "19 to 20 are missing"),
        (slice(20), 20, None),
        (slice(5), None, None),
        (slice(0, 16, 5), 20, None),
        (slice(0, 11, 5), 20, "11 to 20 are missing"),
        (slice(10, 11), 20, "11 to 20 are missing"),
        (slice(20, 21), 20, None),
    ],
)
@pytest.mark.parametrize("columns", [COLUMNS, COLUMNS[:2]])
def test_a_history_that_stops_early_is_incomplete(check, columns, kept, iterations, missing):
    verdict = check(student()[kept], columns, iterations=iterations)
    assert (verdict.matches, verdict.first_wrong_iteration) == (missing is None, None)
    assert verdict.mistake == (missing and "incomplete")
    assert (missing or "matches") in verdict.message


def test_a_history_may_stop_where_the_right_run_overflows(check):
    rows = student(lr=30, steps=200)
    rows = rows[np.isfinite(rows).all(axis=1)]
    assert check(rows, lr=30, iterations=1000).matches
    assert check(rows[:20], lr=30, iterations=1000).mistake == "incomplete"


def test_a_large_cost_is_no_overflow():
    plan = plan_runs(open_experiment([1, 2], [3e10, 5e10], scale="none", lr=0.01))[0]
    path = np.array([[0, 0], [6.5e8, 4e8], [np.nan, np.nan]])
    assert compare(plan, History.of_path(path)).first_wrong_iteration == 2


@pytest.mark.parametrize("mistake", [None, "bias-not-updated"])
def test_large_features_do_not_hide_a_wrong_b(tmp_path, mistake):
    large, file = X * 1e8, tmp_path / "theirs.csv"
    np.savetxt(file, student(mistake=mistake, X=large, lr=1e-17, l2=0)[:, 2:], "%.7e", ",")
    plan = plan_runs(open_experiment(large, Y["linear"], scale="none", lr=1e-17))[0]
    assert compare(plan, read_history(file, plan)).mistake == mistake


def test_a_column_without_numbers_is_not_checked(check):
    rows = student()
    rows[:, 1] = np.nan
    assert "Not checked: cost" in check(rows).message


def test_a_long_history_of_costs_takes_little_memory(tmp_path):
    rng = np.random.default_rng(0)
    wide, y, w, costs = rng.normal(size=(5, 1000)), rng.normal(size=5), np.zeros(1000), []
    for _ in range(3000):
        error = wide @ w - y
        costs.append(error @ error / 10)
        w -= 1e-6 * error @ wide / 5
    np.savetxt(file := tmp_path / "theirs.csv", costs)
    options = {"model": "linear", "scale": "none", "lr": 1e-6, "no_bias": True}
    (plan,) = plan_runs(open_experiment(wide, y, **options))
    read_history(file, plan)  # imports the reader
    tracemalloc.start()
    try:
        assert compare(plan, read_history(file, plan)).matches
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3000 * 1000 * 8 / 2


def test_a_miss_is_found_after_the_rows_that_a_replay_remembers(check, monkeypatch):
    monkeypatch.setattr("gdviz.teaching.checking.replay.MAX_KEPT", 200)
    monkeypatch.setattr("gdviz.teaching.checking.misfit.MAX_BLOCK", 12)
    rows = student()
    assert np.allclose(check(cost_before_update(rows), COLUMNS[:3]).path, rows[1:, 2:])
    rows[17, 4] += 0.01
    assert check(cost_before_update(rows)).first_wrong_iteration == 17


def test_too_many_numbers_are_refused(check, monkeypatch):
    monkeypatch.setattr("gdviz.teaching.checking.history.MAX_CELLS", 100)
    assert check(student(), ["cost"]).matches
    with pytest.raises(gdviz.InputError, match="too large: 105 numbers"):
        check(student())


def test_single_precision_is_right_too(check):
    assert check(student(dtype=np.float32, steps=200)).matches


@pytest.mark.parametrize("mistake", [None, "sequential-update", "other-learning-rate"])
def test_momentum(check, mistake):
    assert check(student(mistake=mistake, beta=0.9), optimizer="momentum").mistake == mistake


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop", "line-search", "newton"])
def test_our_own_runs_match(optimizer):
    options = {"optimizer": optimizer, "batch_size": 5, "schedule": "cosine", "iterations": 30}
    path = gdviz.fit(X, Y["linear"], scale="none", lr=0.1, l2=2.0, **options).path
    assert compare(plan_for(**options), History.of_path(path)).matches


def test_other_settings_are_suggested(check):
    scaled = student(X=(X - X.mean(axis=0)) / X.std(axis=0))
    assert check(scaled, scale="zscore").matches
    assert "“zscore”" in check(scaled).message
    assert "the start is 0, 0, 0, 0" in check(student(), start=[1, 1, 1, 1]).message


def test_what_is_drawn(check):
    rows = student()
    partial = check(rows[::2], ["iteration", "w2"])
    assert np.allclose(partial.path, rows[::2, 2:])
    costs = check(rows[::4], ["iteration", "cost"])
    assert costs.path is None
    assert np.allclose(np.column_stack([costs.cost_iterations, costs.costs]), rows[::4, :2])


@pytest.mark.parametrize("header", ["Step,J,w[0],w[1],w[2],bias", ",loss,θ₁,θ₂,θ₃,θ₀"])
def test_other_names(check, header):
    verdict = check("\n".join([header, *(",".join(map(str, row)) for row in student()[::3])]))
    assert verdict.matches
    assert "Not checked" not in verdict.message


@pytest.mark.parametrize(
    "text",
    ["", "a,c\n1,2\n", "w1,w4\n0,0\n", "w,b\n0,0\n", "0.5,1.5\n0.4,2.5\n", "i,b\n0,1\n0,2\n",
     "i,b\n0.5,1\n", "i,b\n1e12,1\n", "i,b\n0,one\n1,two\n"],
)  # fmt: skip
def test_a_bad_history_is_told_what_was_expected(check, text):
    with pytest.raises(gdviz.InputError, match="iteration, cost, w1, w2, w3, b"):
        check(text)


def test_a_check_can_be_cancelled(check):
    def cancel(fraction):
        raise Cancelled

    plan = plan_for()
    with listening(cancel), pytest.raises(Cancelled):
        compare(plan, History.of_path(student()[:, 2:]))


CELLS = st.sampled_from(["0", "1", "2", "7", "-1", "0.5", "1e308", "5e-324", "nan", "inf", "", "x"])


@st.composite
def tables(draw):
    header = draw(st.lists(st.sampled_from([*COLUMNS, "w0", "w", "note"]), min_size=1, max_size=6))
    row = st.lists(CELLS, min_size=len(header), max_size=len(header))
    lines = [header] * draw(st.booleans()) + draw(st.lists(row, max_size=4))
    return "\n".join(map(",".join, lines))


@settings(max_examples=25)
@given(st.text(max_size=30) | tables(), st.sampled_from(list(Y)))
def test_any_text_gives_a_verdict_or_an_input_error(check, text, model):
    try:
        verdict = check(text, model=model)
    except gdviz.InputError as error:
        assert "Expected" in str(error)
    else:
        assert verdict.matches == (verdict.mistake is None)
        assert (verdict.first_wrong_iteration is None) == (verdict.mistake in (None, "incomplete"))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("mistake", [None, *MISTAKES[:3], *MISTAKES[4:7]])
def test_check_gradient(order, mistake):
    def theirs(X, y, w, b):
        return gradient(X, y, w, b, "logistic", 1.5, mistake)[::order]

    assert gdviz.check_gradient(theirs, X, Y["logistic"], l2=1.5).mistake == mistake


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("factor", "mistake"), [(1, None), (2, "factor-two")])
def test_check_gradient_of_plain_numbers(order, factor, mistake):
    def theirs(x, y, w, b):
        return (factor * np.mean((w * x + b - y) * x), factor * np.mean(w * x + b - y))[::order]

    assert gdviz.check_gradient(theirs, X[:, 0], Y["linear"]).mistake == mistake


@pytest.mark.parametrize("answer", [None, 1.0, (np.ones(2), 1.0), ("a", "b")])
def test_check_gradient_says_what_to_return(answer):
    with pytest.raises(gdviz.InputError, match=r"dw \(3 numbers\)"):
        gdviz.check_gradient(lambda *_: answer, X, Y["linear"])


def scaled(rows, by):
    rows[:, 1] *= by
    return rows


@pytest.mark.parametrize(
    ("mistake", "by", "words"), [("factor-two", 2, "without the ½"), ("missing-mean", 12, "a sum")]
)
def test_a_convention_is_earned_by_a_cost_that_agrees(check, mistake, by, words):
    rows, settings = student(mistake=mistake, lr=0.01, l2=0), {"lr": 0.01, "l2": 0}
    assert check(rows, **settings).mistake == mistake
    verdict = check(scaled(rows, by), **settings)
    assert verdict.matches and words in verdict.convention and verdict.rate_factor == by
    assert check(rows, COLUMNS[2:], **settings).mistake == mistake


def test_a_wrong_cost_leaves_the_parameters_unblamed(check):
    verdict = check(scaled(counted_from_first_update(student()), 7))
    assert verdict.message.startswith("Only the cost is wrong")
    assert verdict.first_wrong_iteration == 1


def test_rows_are_numbered_before_a_step_is_blamed(check):
    rows = counted_from_first_update(student())
    rows[:, -1] = rows[:, 2]
    verdict = check(rows)
    assert verdict.first_wrong_iteration == 1
    assert f"b is {rows[0, -1]:.6g} and should be {student()[1, -1]:.6g}." in verdict.message


@pytest.mark.parametrize("columns", [["b", "w1", "w2", "w3"], ["cost", "b", "w1", "w2", "w3"]])
def test_the_bias_may_come_first(check, columns):
    assert check(student(steps=1), columns, header=False).convention == "the bias first"


def test_the_final_parameters_alone(check):
    assert check(student()[-1:], COLUMNS[2:], iterations=20)
    assert (
        check(student(mistake="factor-two")[-1:], COLUMNS[2:], iterations=20).mistake
        == "factor-two"
    )


@pytest.mark.parametrize(
    "line",
    [
        "Iteration {t:4}: Cost {cost:8.2f}",
        "Cost after iteration {t}: {cost:f}",
        "Epoch {t}/20 - loss: {cost:.4e}  dj_db: 1.0, w: {w}, b: {b:.5f}",
        "step={t}, mse={cost:.3f}",
    ],
)
@pytest.mark.parametrize("mistake", [None, "wrong-sign"])
def test_a_printed_log(check, line, mistake):
    rows = student(mistake=mistake)[::4]
    lines = [line.format(t=int(r[0]), cost=r[1], w=r[2:5], b=r[5]) for r in rows]
    assert check("\n".join(["Training…", *lines, "Done"])).mistake == mistake


@pytest.mark.parametrize("every", [1, 3])
def test_rows_may_be_taken_in_order_and_counted_in_epochs(check, every):
    w, b, rows = np.zeros(3), 0.0, []
    for t in range(13):
        rows.append([t // every, 0, *w, b])
        batch = slice(4 * (t % 3), 4 * (t % 3) + 4)
        dw, db = gradient(X[batch], Y["linear"][batch], w, b)
        w, b = w - 0.1 * dw, b - 0.1 * db
    verdict = check(rows[::every], ["iteration", *COLUMNS[2:]], batch_size=4, l2=0)
    assert verdict.convention == "the rows taken in order"


def test_a_log_as_powershell_saves_it_with_colours(tmp_path):
    lines = [f"\x1b[32mEpoch\xa0{r[0]:.0f}\x1b[0m loss: {r[1]:.4f}" for r in student()]
    (path := tmp_path / "log.txt").write_text("\r\n".join(lines), encoding="utf-16")
    plan = plan_for()
    assert "matches: 21 rows" in compare(plan, read_history(path, plan)).message
