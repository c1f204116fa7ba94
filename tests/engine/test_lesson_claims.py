"""Every number and every right answer of the built-in lessons, against the engine."""

# ruff: noqa: RUF059 (every step is sent a and b, whether or not it needs both)

import re
from dataclasses import replace

import numpy as np
import pytest

from gdviz.engine.analysis.layer_sizes import typical_sizes
from gdviz.engine.analysis.step import Step
from gdviz.engine.experiment.options import with_options
from gdviz.engine.result import solve
from gdviz.teaching.lessons import built_in, read_lesson

PATHS = {path.stem[3:]: path for path in built_in()}
NUMERAL = re.compile(r"(?<![\w.])[−-]?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?%?")
FORMULA = re.compile(r"\$.*?\$")


class Facts:
    """One run of a lesson's step, by the engine."""

    def __init__(self, experiment):
        self.experiment, self.result = experiment, solve(experiment)
        self.trace, self.method = self.result.trace, experiment.run.method
        self.lr, self.limit = self.result.learning_rate, self.result.stable_learning_rate
        self.steps, self.l2 = self.trace.converged_at, experiment.problem.l2
        self.hidden = self.trace.landscape.hidden
        if design := self.trace.landscape.design:
            self.X, self.y, self.m = design.training.X, design.training.y, design.stats.m
            self.n = len(self.X)
            self.first = None if self.hidden else Step(self.trace, 0).rows(np.arange(self.m))

    def __getattr__(self, name):
        return getattr(self.result, name)

    def run(self, index):
        return Facts(replace(self.experiment, selected=index))

    def having(self, **method):
        return Facts(self.experiment.with_method(**method))

    def come(self, t):
        """The share of the distance to the optimum that t steps have covered."""
        left = np.linalg.norm(self.path - self.trace.optimum.theta, axis=1)
        return 1 - left[t] / left[0]

    @property
    def excess(self):
        return self.costs - self.optimum.cost

    @property
    def floor(self):
        return np.median(self.excess[3 * self.iterations // 4 :])

    @property
    def predicted(self):
        return self.predict(self.X.T)

    def at(self, iterations):
        return Facts(replace(self.experiment, iterations=iterations))

    def on(self, formula):
        return Facts(replace(self.experiment, source=formula))

    def where(self, **settings):
        return Facts(with_options(self.experiment, settings))

    @property
    def held(self):
        return self.validation_costs[-1]

    @property
    def accuracy(self):
        return self.metrics["accuracy"]


def choice(text, holds):
    return text if holds else f"not: {text}"


# For each step, each of these is sent its set-up (a) and what is tried (b). It yields the right
# answer, and every number of the step's text in order.
def by_hand(a, b):
    (x1, x2), (y1, y2), (e1, e2), (dw, db) = a.X[0], a.y, a.first.dz[0], a.trace.gradients[0]
    J, z = a.costs[0], a.first.z[0][0]
    a, b = yield J, [x1, y1, x2, y2, *a.path[0], z, e1, e2, e1**2, e2**2, 2 * a.m, J]
    a, b = yield dw, [e1, e2, x1, x2, e1, x1, -e2, x2, a.m, dw, e1, -e2, a.m, db]
    a, b = yield a.path[1][0], [a.lr, dw, db, *a.path[1], *a.costs[:2]]
    lengths = np.linalg.norm(np.diff(a.path, axis=0), axis=1)
    yield choice("They get shorter", all(np.diff(lengths) < 0)), [a.iterations, *a.w, a.b]


def learning_rate(a, b):
    assert all(np.diff(a.costs) < 0)
    a, b = yield a.path[30], [a.lr, a.iterations, a.iterations, a.come(-1)]
    nearly = int(np.argmax(b.come(...) > 0.95))
    a, b = yield nearly, [b.come(1), 0.95, b.lr, nearly, b.come(nearly)]
    assert a.come(-1) == pytest.approx(a.having(lr=a.come(1)).come(-1))
    a, b = yield a.path[1], [a.lr, a.come(1), a.come(1)]
    rises = choice("Rise at every step", all(np.diff(b.costs) > 0) and b.status == "diverged")
    yield rises, [a.lr, b.lr, b.lr, -b.come(1), a.limit]


def scaling(a, b):
    area, best = a.X[0], a.optimum.b
    stalls = choice("Almost nowhere", a.b < best / 50)
    a, b = yield stalls, [area.min(), area.max(), best, 0, a.iterations, area.mean(), a.b]
    a, b = yield choice("Diverge", b.status == "diverged"), [a.lr, b.lr, b.lr, a.limit]
    round_ = np.allclose(b.trace.landscape.objective.hessian(b.path[0]), np.eye(2))
    yield choice("Circles", round_), [area.mean(), area.std(), b.lr, b.steps, b.b]


def three_houses(a, b):
    worst = choice("Over 50", abs(a.predicted - a.y).max() > 50)
    a, b = yield worst, [*a.y, a.lr, a.n + 1, a.m, a.iterations, *a.predicted, a.cost]
    a, b = yield a.features[abs(a.w).argmax()], [*a.X[:2, 0], *a.w[:2]]
    assert a.limit < 2 * a.lr
    numbers = [a.iterations, a.cost, round(a.optimum.cost, 9), *[b.iterations] * 2, b.cost, a.limit]
    a, b = yield choice("Over 500", b.cost > 500), numbers
    yield choice("Under 1", b.cost < 1), [b.iterations, *b.predicted, b.n + 1, b.m]


def loops(a, b):
    w, x, z = a.path[0][:-1], a.X[:, 1], a.first.z[0]
    a, b = yield z[1], [*w, a.path[0][-1], *x, *(w * x), z[1]]
    a, b = yield a.n, [a.n, a.m, a.m, *z[:3], *a.first.dz[0][:3], a.n]
    yield "The vectorized form", [a.m, a.m * a.n]  # test_races.py times them


def normal_equation(a, b):
    same = [*a.w, a.b] == pytest.approx([*a.optimum.w, a.optimum.b], rel=1e-4)
    a, b = yield choice("Yes, all but exactly", same), [*a.w, a.b, a.steps]
    twice = choice("Almost twice as high", 1.8 < a.cost / a.optimum.cost < 2)
    a, b = yield twice, [a.m, a.n, a.optimum.cost, a.iterations, a.cost]
    a, b = yield 10**3, [10, 10]
    yield choice("Only descent", a.model == "logistic" and a.steps), [a.accuracy]


def logistic(a, b):
    edge, first = -a.b / a.w[0], a.first.a[0][0]
    a, b = yield first, [first, a.costs[0], a.predict([edge])[0], edge]
    few = choice("A line with a few mistakes", 0.9 < a.accuracy < 1)
    a, b = yield few, [a.m, a.m * (1 - a.accuracy), a.accuracy]
    squares = choice("The features' squares as new features", a.steps and b.accuracy > 0.8)
    yield squares, [a.accuracy, b.experiment.problem.degree, b.accuracy, b.n]


def separable(a, b):
    assert a.accuracy == 1 and b.optimum is None
    numbers = [a.m, a.iterations, a.w[0], b.iterations, b.w[0], a.cost, b.cost]
    a, b = yield choice("Make it larger", b.w[0] > a.w[0]), numbers
    assert b.optimum
    a, b = yield b.m * (1 - b.accuracy), [b.l2, b.m, b.l2, b.w[0]]
    near = choice("All near 0.5", abs(b.predicted - 0.5).max() < 0.05)
    yield near, [b.l2, b.l2, b.w[0], b.predicted.min(), b.predicted.max()]


def momentum(a, b):
    along, across = np.diag(a.trace.landscape.objective.hessian(a.path[0]))
    slow = a.having(lr=0.1)
    assert a.path[1][1] * a.path[0][1] < 0
    a, b = yield a.path[1], [across / along, a.lr, a.steps, 2 / across, slow.lr, slow.steps]
    heavy = a.run(1)
    beta = heavy.method.settings["beta"]
    steady = np.diff(heavy.where(iterations=99).on("x + y").path[-2:, 0])[0] / -heavy.lr
    a, b = yield steady, [beta, heavy.lr, heavy.steps, a.steps]
    assert b.steps > slow.steps
    numbers = [a.method.settings["beta"], a.steps, *[b.method.settings["beta"]] * 2, b.steps]
    yield choice("Over 2,000", b.steps > 2000), numbers


def mini_batches(a, b):
    size, rises = b.method.batch_size, (np.diff(b.costs) > 0).mean()
    often = choice("In almost half of the steps", 0.4 < rises < 0.5)
    a, b = yield often, [a.m, size, size, rises, a.m / size]
    runs = [a.run(at) for at in range(3)]
    rest = choice("Only the run on all rows", [bool(r.steps) for r in runs] == [False, False, True])
    a, b = yield rest, [n for run in runs[:2] for n in (run.method.batch_size, run.floor)]
    yield choice("Lower α as it goes", b.floor < a.floor / 5), [b.excess[-1], a.excess[-1]]


def log_loss(a, b):
    squared, right = a, a.at(50).accuracy * a.m
    a, b = yield right, [a.at(0).accuracy * a.m, a.m, 50, a.steps]
    ratio = np.divide(*(np.linalg.norm(one.trace.gradients[0]) for one in (a, squared)))
    surer = a.trace.landscape.data.loss.value(np.array([[-1e6]]), np.array([[1.0]]))
    numbers = [1, ratio, 3, a.at(3).accuracy * a.m, a.m]
    a, b = yield choice("There is no limit", surer > 1e5), numbers
    runs = a, a.run(1)
    (bowl,) = (run.experiment.run.name for run in runs if run.trace.landscape.data.loss.convex)
    yield bowl, [runs[1].steps, a.steps]


def outliers(a, b):
    errors = (a.predicted - a.y) ** 2
    good = errors < errors.max()
    slope = np.polyfit(a.X[0][good], a.y[good], 1)[0]
    a, b = yield a.w[0], [good.sum(), slope, a.m, a.m, a.w[0]]
    share = errors.max() / errors.sum()
    a, b = yield choice("About three quarters", 0.7 < share < 0.8), [5, 5**2, share]
    yield a.w[0], [a.experiment.value("delta"), a.run(1).w[0], slope, a.w[0]]


def overfitting(a, b):
    held = a.trace.landscape.design.validation_rows
    both = choice("Both", b.cost < a.cost and b.held < a.held)
    a, b = yield both, [a.m, held, b.n, b.n, a.cost, b.cost, a.held, b.held]
    only = choice("Only the training cost", b.cost < a.cost and b.held > a.held)
    a, b = yield only, [b.n, b.n, b.n, b.cost, a.held, b.held]
    fits = [a.where(degree=degree) for degree in range(1, 13)]
    falls = all(np.diff([fit.optimum.cost for fit in fits]) < 0)
    a, b = yield choice("The validation cost", falls), [min(fits, key=lambda fit: fit.held).n]
    a, b = yield choice("Lower it", b.held < a.held), [b.n, b.l2, b.l2, a.held, b.held]
    worse = b.held > 2 * a.held and b.metrics["rmse"] > 2 * a.metrics["rmse"]
    yield choice("Underfit", worse), [b.l2, b.l2, b.held]


def learning_curves(a, b):
    curve, few, held = a, a.where(rows=4), a.trace.landscape.design.validation_rows
    rises = choice("It rises", few.cost < 1e-9 < a.cost and few.held > a.held)
    a, b = yield rises, [a.n, a.m, held, few.m, a.m, few.m, a.m, a.cost, a.held]
    little = choice("Change it little", b.m == 10 * a.m and abs(b.held / a.held - 1) < 0.15)
    a, b = yield little, [a.m, a.held, curve.held, b.m, b.held]
    closes = choice("Bring it close to the training cost", b.held < 1.3 * b.cost < a.held / 2)
    yield closes, [a.n, a.m, a.cost, a.held, b.m, b.held]


def lasso(a, b):
    never = all(a.where(l2=l2, iterations=0).optimum.w[1] > 0 for l2 in (10, 100, 1e6))
    a, b = yield choice("No λ is large enough", never), [*a.w, b.l2, 100, b.l2, *b.w]
    l1 = b.experiment.problem.l1
    a, b = yield b.w[1], [a.w[1], l1, l1, b.w[1], b.w[0]]
    (weak, used), (strong, kept) = (
        (r.experiment.problem.l1, np.count_nonzero(r.w)) for r in (a, b)
    )
    assert (used, kept) == (np.count_nonzero(a.optimum.w), np.count_nonzero(b.optimum.w))
    numbers = [a.n, weak, used, a.accuracy, strong, kept, strong, b.accuracy]
    yield choice("Over 90%", b.accuracy > 0.9), numbers


def softmax(a, b):
    classes, total = len(a.classes), a.predicted.sum(axis=1).mean()
    a, b = yield a.first.a[0][0], [classes, classes, a.costs[0], total]
    counts = np.array(a.metrics["confusion"])
    (apart,) = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1) == 2 * counts.diagonal())
    a, b = yield a.classes[apart], [a.m - counts.trace(), a.m]
    yield a.w.size, [a.n, len(a.classes), a.iterations, a.accuracy]


def hidden_layer(a, b):
    a, b = yield choice("About half", abs(a.accuracy - 0.5) < 0.1), [a.accuracy]
    a, b = yield choice("No, it stays straight", a.hidden == (1,)), [a.accuracy]
    a, b = yield round(a.m * (1 - a.accuracy)), [*a.hidden, a.m]
    few, many = (*a.hidden, *b.hidden)
    yield few, [few, many, few, a.metrics["r2"], many, b.metrics["r2"]]


def backpropagation(a, b):
    """By plain arithmetic, which the engine's gradient and first step must agree with."""
    x, (W1, b1, W2), g = a.X[0], a.path[0][:6].reshape(3, 2), a.trace.gradients[0]
    Z1 = np.outer(W1, x) + b1[:, None]
    A1 = Z1.clip(0)
    out = W2 @ A1
    dZ2 = out - a.y
    dZ1 = np.outer(W2, dZ2) * (Z1 > 0)
    assert g[:2] == pytest.approx(dZ1 @ x / a.m)
    (h1, h2), e, top = A1[:, 1], dZ2[1], dZ1[0]
    yield out[1], [x[1], h1, h2, *W2, h1, W2[0], h2, W2[1], out[1], a.y[1], e]
    yield top[1], [e, W2[0], e, W2[0], top[1], e, W2[1], dZ1[1, 1]]
    yield dZ1[1, 0], [x[0], dZ2[0], Z1[1, 0], A1[1, 0], 0, dZ2[0], W2[0], top[0]]
    parts = [top[0], x[0], -top[1], x[1], a.m, g[0]]
    yield g[0], [top[0], x[0], top[1], x[1], *parts, a.lr, *a.path[:2, 0]]


def zeros(a, b):
    a, b = yield choice("Half", a.accuracy == 0.5), [*a.hidden, 0, a.accuracy, a.path[-1].max()]
    units = np.unique(a.path[-1][:8].reshape(4, 2).round(9), axis=0)
    a, b = yield len(units), [a.path[0][0], *a.hidden, a.accuracy]
    yield choice("Yes", a.accuracy > a.where(hidden=()).accuracy + 0.1), [a.accuracy]


def vanishing(a, b):
    a, b = yield choice("Half", a.accuracy == 0.5), [len(a.hidden), a.iterations, a.accuracy]
    sizes = typical_sizes(a.trace.landscape.data.network, a.trace.gradients[0])
    ratio = round(sizes[-1] / sizes[0], -2)
    a, b = yield choice("The first", sizes.argmin() == 0), [0.25, ratio]
    yield choice("Yes", b.accuracy > 0.95), [1, b.accuracy]


CLAIMS = {
    "one-step-by-hand": by_hand,
    "learning-rate": learning_rate,
    "why-scale-features": scaling,
    "three-houses": three_houses,
    "from-loops-to-vectors": loops,
    "normal-equation": normal_equation,
    "logistic-regression": logistic,
    "separable-data": separable,
    "momentum": momentum,
    "mini-batches": mini_batches,
    "why-log-loss": log_loss,
    "outliers": outliers,
    "overfitting": overfitting,
    "learning-curves": learning_curves,
    "lasso": lasso,
    "softmax": softmax,
    "why-a-hidden-layer": hidden_layer,
    "backpropagation-by-hand": backpropagation,
    "why-not-start-at-zero": zeros,
    "vanishing-gradients": vanishing,
}


def states(numeral, value):
    """Whether `numeral` is `value`, rounded to the digits that it shows (two or more)."""
    if numeral.endswith("%"):
        numeral, value = numeral[:-1], 100 * value
    plain = numeral.replace("−", "-").replace(",", "")
    mantissa, _, power = plain.partition("e")
    last_digit = 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))
    return abs(float(plain) - value) <= min(last_digit / 2, abs(value) / 20) + 1e-12


@pytest.mark.parametrize("name", PATHS)
def test_every_number_and_answer_in_a_lesson_is_the_engines(name):
    wrong, claims, before, after = [], None, None, None
    for number, step in enumerate(read_lesson(PATHS[name]).steps, 1):
        script, experiment = step.script, step.setup.experiment
        same = (one for one in (before, after) if one and one.experiment == experiment)
        before = next(same, None) or Facts(experiment)
        assert script.predict and script.task and script.observe
        after = Facts(step.tried.experiment) if step.tried else before
        if claims:
            answer, values = claims.send((before, after))
        else:
            answer, values = next(claims := CLAIMS[name](before, after))
        text = " ".join((script.text, script.predict, script.task, script.observe))
        numerals = NUMERAL.findall(FORMULA.sub("", text))
        if len(numerals) != len(values) or not all(map(states, numerals, values)):
            wrong.append(f"Step {number} says {numerals}, the engine {np.array(values).tolist()}")
        if step.question.truth != (answer if script.choices else pytest.approx(answer, rel=0.003)):
            wrong.append(f"Step {number} answers {step.question.truth}, the engine {answer}")
    assert not wrong, "\n".join(wrong)


def test_a_changed_digit_is_noticed():
    assert states("686.7", 686.703) and states("8.38e-7", 8.377e-7) and states("94%", 0.94)
    assert not any(states(text, 686.703) for text in ("686.8", "686", "690", "−686.7", "686.7%"))
    assert not states("7", 6.5)
