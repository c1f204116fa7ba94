"""Each phrase with a number that a finding may say, and what makes it true."""

import re
from functools import cached_property

import numpy as np

from gdviz.engine.result import solve
from gdviz.engine.runs.planning import plan_selected

NUMBER = (
    r"(−?\d[\d,]*(?:\.\d+)?(?:e[−+-]?\d+|\s×\s10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?(?: million| billion| trillion)?)"
)
NAME = "“([^”]*)”"
SIZES = {"": 1, "million": 1e6, "billion": 1e9, "trillion": 1e12}
LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
PHRASES = {}


def phrase(pattern):
    """In `pattern`, # stands for a number and @ for a quoted name."""

    def register(check):
        PHRASES[re.escape(pattern).replace(r"\#", NUMBER).replace("@", NAME)] = check
        return check

    return register


def value_of(text):
    if not re.fullmatch(NUMBER, text):
        return text
    digits, _, size = re.sub(r"\s×\s10", "e", text).translate(LOWERED).partition(" ")
    return float(digits) * SIZES[size]


def untrue(message, facts):
    """The phrases of `message` that are wrong, and any number that nothing checks."""
    wrong, rest = [], message
    for pattern, check in PHRASES.items():
        for found in re.finditer(pattern, message):
            rest = rest[: found.start()] + re.sub(r"\d", "#", found[0]) + rest[found.end() :]
            if not check(facts, *map(value_of, found.groups())):
                wrong.append(found[0])
    if re.search(r"\d", re.sub(f"{NAME}|L1|over 0 and back|.* the same value", "", rest)):
        wrong.append(f"unchecked: {rest}")
    return wrong


class Facts:
    def __init__(self, result, oracle):
        self.result, self.oracle = result, oracle
        self.lr, self.end, self.last = result.learning_rate, result.path[-1], result.iterations
        self.start_cost, self.end_cost = oracle.cost(result.path[0]), oracle.cost(self.end)

    def costs(self, first):
        return np.array([self.oracle.cost(theta) for theta in self.result.path[first:]])

    @cached_property
    def tail(self):
        return self.costs(max(self.last + 1 - max(self.last // 10, 6), 1))

    def is_cost(self, said, cost, tolerance=0.006):
        return abs(said - cost) <= tolerance * abs(cost) + 1e-9 * abs(self.start_cost) + 1e-12

    @property
    def limit(self):
        beta = 0.9
        times = {"gd": 1, "momentum": 1 + beta, "nesterov": (1 + beta) / (1 + 2 * beta)}
        return 2 * times[self.result.experiment.value("optimizer")] / self.oracle.largest_curvature

    def column(self, name):
        return self.oracle.X[:, self.result.features.index(name)]


def near(said, true, tolerance=0.006):
    return abs(said - true) <= tolerance * abs(true)


def about(said, true, times):
    return true / times <= said <= true * times


@phrase("α = # is too large (the limit here is #)")
@phrase("α = # is too large (below # is always safe)")
def _(facts, lr, limit):
    return near(lr, facts.lr) and near(limit, facts.limit) and facts.lr >= facts.limit * (1 - 1e-9)


@phrase("α = # is #% of its limit of #")
def _(facts, lr, share, limit):
    right_share = abs(share - 100 * facts.lr / facts.limit) < 0.51
    return near(lr, facts.lr) and near(limit, facts.limit) and right_share


@phrase("At α = #")
@phrase("at α = #")
def _(facts, lr):
    return near(lr, facts.lr)


@phrase("too large to compute (iteration #)")
@phrase("by iteration #")
@phrase("it stops after #")
@phrase("After # iteration")
def _(facts, last):
    return last == facts.last


@phrase("grew from #")
@phrase("started at #")
@phrase("jumped from #")
def _(facts, start):
    return facts.is_cost(start, facts.start_cost)


@phrase("grew from # to #")
def _(facts, start, end):
    return facts.is_cost(end, facts.end_cost) and end >= start


@phrase("jumped from # to #")
def _(facts, start, peak):
    return facts.is_cost(peak, facts.costs(0).max())


@phrase("ends at #")
@phrase("the cost fell to #")
@phrase("The training cost fell to #")
@phrase("the cost is #")
@phrase("the cost stays near #")
@phrase("The cost stays near #")
def _(facts, end):
    return facts.is_cost(end, facts.end_cost)


@phrase("bounces between # and #")
def _(facts, low, high):
    bounces = (np.diff(facts.tail) > 0).any() and (np.diff(facts.tail) < 0).any()
    settled = np.ptp(facts.tail) <= 1e-9 * high
    sampled = facts.result.experiment.value("batch_size") and len(facts.tail) > 100
    exact = facts.is_cost(low, facts.tail.min()) and facts.is_cost(high, facts.tail.max())
    return bounces and not settled and (exact or sampled)


@phrase("it could fall to #")
def _(facts, floor):
    lowest = facts.oracle.floor_below(facts.end)
    if facts.result.model == "function":
        return near(floor, facts.oracle.lowest) or abs(floor - lowest) < 0.01 * (
            facts.end_cost - lowest
        ) + 1e-3 * abs(lowest)
    return floor == 0 if lowest is None else facts.is_cost(floor, lowest)


@phrase("the cost is still falling")
def _(facts):
    return facts.end_cost < facts.oracle.cost(facts.result.path[facts.last // 2])


@phrase("the run needs about # iterations")
def _(facts, needed):
    if needed < 50_000:
        longer = solve(facts.result.experiment.with_settings(iterations=int(2 * needed)))
        return about(needed, longer.trace.converged_at or np.inf, 1.5)
    # The flattest direction sets the pace. To gain six digits along it takes at most this long.
    curvatures = np.linalg.eigvalsh(facts.oracle.hessian(facts.oracle.best))
    if curvatures[0] < 1e-13 * curvatures[-1]:
        return needed > facts.last
    return facts.last < needed <= 1.5 * (facts.last + 20 / (facts.lr * curvatures[0]))


@phrase("the run needs over 10¹⁵ iterations")
def _(facts):
    curvatures = np.linalg.eigvalsh(facts.oracle.hessian(facts.oracle.best))
    return facts.lr * (curvatures[0] - 1e-15 * curvatures[-1]) < 2e-14


@phrase("The automatic α is # times larger")
def _(facts, times):
    automatic = plan_selected(facts.result.experiment.with_settings(lr=None)).segment.lr
    return near(times, automatic / facts.lr, 0.05)


@phrase("(condition number #)")
def _(facts, ratio):
    oracle = facts.oracle
    at = np.zeros_like(facts.end) if oracle.best is None or not oracle.convex else oracle.best
    curvatures = np.linalg.eigvalsh(oracle.hessian(at))
    real = curvatures[curvatures > 1e-10 * curvatures[-1]]  # the others are lost in rounding
    return near(ratio, real[-1] / real[0], 0.08) or (ratio > 5e9 and len(real) < len(curvatures))


@phrase("@ is around # but @ is around #")
def _(facts, large, big, small, little):
    sizes = [np.sqrt(np.mean(facts.column(name) ** 2)) for name in (large, small)]
    return near(big, sizes[0], 0.05) and near(little, sizes[1], 0.05)


@phrase("@ has mean # and standard deviation #")
def _(facts, name, mean, spread):
    x = facts.column(name)
    return abs(mean - x.mean()) <= 0.006 * np.abs(x).max() and near(spread, x.std(), 0.05)


@phrase("Each step sees only # row")
def _(facts, size):
    return size == facts.result.experiment.value("batch_size")


@phrase("the cost stays about # above its minimum")
def _(facts, excess):
    return about(excess, np.median(facts.costs(3 * facts.last // 4)) - facts.oracle.lowest, 1.2)


@phrase("the best fit has # weight")
def _(facts, zeros):
    theirs, oracle = facts.result.trace.optimum.theta, facts.oracle
    is_optimum = oracle.cost(theirs) <= oracle.lowest + 1e-10 * facts.start_cost
    return is_optimum and zeros == (theirs[oracle.is_weight] == 0).sum()


@phrase("of exactly 0")
def _(facts):
    return facts.oracle.problem.l1 > 0


@phrase("has not seen, the cost rose from # at iteration # to #")
def _(facts, best, t, end):
    held = [facts.oracle.validation_cost(facts.result.path[int(at)]) for at in (t, -1)]
    return near(best, held[0]) and near(end, held[1])


@phrase("has not seen, the cost rose from # at the start to #")
def _(facts, start, end):
    held = [facts.oracle.validation_cost(facts.result.path[at]) for at in (0, -1)]
    return near(start, held[0]) and near(end, held[1])


@phrase("A model of degree #")
def _(facts, degree):
    return degree == facts.oracle.problem.degree


@phrase("best fit has only accuracy #%")
def _(facts, percent):
    return abs(percent - 100 * facts.oracle.quality(facts.oracle.best)) < 0.51


@phrase("best fit has only R² = #")
def _(facts, r2):
    return abs(r2 - facts.oracle.quality(facts.oracle.best)) < 0.006 * max(1, abs(r2))


@phrase("There is no best fit")
def _(facts):
    return facts.oracle.separated_rows > 0


@phrase("A boundary splits the classes")
@phrase("Boundaries split every class from every other")
def _(facts):
    return facts.oracle.separated_rows == facts.oracle.m


@phrase("@ alone gives the answer")
def _(facts, name):
    values = facts.oracle.raw[:, facts.result.features.index(name)]
    return np.count_nonzero(np.diff(facts.oracle.y[values.argsort()])) == 1


@phrase("In # of # rows")
def _(facts, some, rows):
    return (some, rows) == (facts.oracle.separated_rows, facts.oracle.m)


@phrase("# parameters are fitted to only # row")
def _(facts, parameters, rows):
    return (parameters, rows) == (len(facts.end), facts.oracle.m)


@phrase("can be computed from each other")
def _(facts):
    X = facts.oracle.X
    return np.linalg.matrix_rank(X / np.abs(X).max(axis=0), rtol=1e-9) < X.shape[1]


@phrase("There are # such groups")
def _(facts, groups):
    X = facts.oracle.X
    return groups <= X.shape[1] - np.linalg.matrix_rank(X / np.abs(X).max(axis=0), rtol=1e-9)


@phrase("and # more")
def _(facts, more):
    return more < len(facts.result.features)


def gaps_of(facts):
    """For each column in use that is not filled, the rows in which it is missing."""
    experiment = facts.result.experiment
    problem = experiment.current.problem
    names = problem.target, *(() if problem.fill else problem.features)
    return {name: np.isnan(experiment.table.names[name].values) for name in names}


@phrase("# of # rows cannot be used")
def _(facts, skipped, rows):
    gaps = np.any([*gaps_of(facts).values()], axis=0)
    return (skipped, rows) == (gaps.sum(), len(gaps))


@phrase("@ is missing in #")
def _(facts, name, rows):
    counts = {name: gaps.sum() for name, gaps in gaps_of(facts).items()}
    return rows == counts[name] == max(counts.values())


@phrase(", @ in #")
def _(facts, name, rows):
    return rows == gaps_of(facts)[name].sum()


@phrase("values are missing in # other column")
def _(facts, others):
    return others == sum(gaps.any() for gaps in gaps_of(facts).values()) - 2


@phrase("The run stops at (#, #)")
@phrase("The slope is zero at (#, #)")
def _(facts, x, y):
    flat = np.abs(facts.oracle.gradient(facts.end)).max() < 1e-5
    return flat and np.allclose([x, y], facts.end, atol=1e-3, rtol=1e-3)


@phrase("at (#, #), where J = #")
def _(facts, x, y, cost):
    floor = facts.oracle.floor_below(facts.end)
    return near(cost, floor) and near(cost, facts.oracle.cost(np.array([x, y])))


@phrase("a saddle or a peak")
def _(facts):
    return np.linalg.eigvalsh(facts.oracle.hessian(facts.end))[0] < 0


@phrase("The cost is lower at (#, #): J = #")
def _(facts, x, y, cost):
    return abs(cost - facts.oracle.cost(np.array([x, y]))) < 1e-3 and cost < facts.end_cost


@phrase("the steps are too long")
def _(facts):
    """Newton's method can also climb with tiny steps, which is no overshoot."""
    if facts.result.experiment.value("optimizer") != "newton":
        return True
    t, path = (np.diff(facts.costs(0)) > 0).argmax(), facts.result.path
    return len(path) == 1 or (path[t + 1] - path[t]) @ facts.oracle.gradient(path[t]) <= 0


@phrase("In layer #, # units start at 0")
@phrase("In layer #, # units start equal")
def _(facts, layer, units):
    def copies(theta):
        rows = np.column_stack([*facts.oracle.layers(theta)][int(layer) - 1])
        return (np.isclose(rows[:, None], rows).all(axis=2).sum(axis=1) > 1).sum()

    return units == copies(facts.result.path[0]) == copies(facts.end)


@phrase("units start at 0")
@phrase("Every weight starts at 0")
def _(facts):
    return not any(W.any() for W, _ in facts.oracle.layers(facts.result.path[0]))


@phrase("In layer #, # of # units give 0 for every row")
@phrase("In layer #, # of # units gives 0 for every row")
@phrase("In layer #, # of # unit gives 0 for every row")
def _(facts, layer, dead, units):
    never = (facts.oracle.scores(facts.end)[int(layer) - 1] <= 0).all(axis=0)
    return (dead, units) == (never.sum(), len(never))


@phrase("In layer #, #% of the outputs are where")
def _(facts, layer, percent):
    return abs(percent - 100 * (facts.oracle.slopes(facts.end, layer) < 0.05).mean()) < 0.51


@phrase("dZ is # times smaller in layer 1 than in the last layer, so layer 1 hardly learns")
def _(facts, times):
    return near(times, 1 / facts.oracle.gain(facts.end), 0.05)


@phrase("At the start, the gradient dZ is # times larger in layer 1")
def _(facts, times):
    return near(times, facts.oracle.gain(facts.result.path[0]), 0.05)


@phrase("A guess that ignores the features costs #")
def _(facts, cost):
    return near(cost, facts.oracle.blind_cost)


@phrase(" it has only accuracy #%")
def _(facts, percent):
    return abs(percent - 100 * facts.oracle.quality(facts.end)) < 0.51


@phrase(" it has only R² = #")
def _(facts, r2):
    return abs(r2 - facts.oracle.quality(facts.end)) < 0.006 * max(1, abs(r2))
