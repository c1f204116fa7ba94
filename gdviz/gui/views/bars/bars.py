"""The bars' order, lengths and words, apart from their drawing."""

from functools import cache

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.number_style import printed
from gdviz.engine.analysis.effects import baseline, class_effects, effects, moving_together, ranked
from gdviz.engine.analysis.weight_images import destination
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.gui.widgets.wording import class_names

MAX_CLASSES_IN_TIP = 10


class Bars:
    """A feature is known by its place in the design, whatever its place in `order`."""

    def __init__(self, landscape: DataLandscape) -> None:
        self.landscape, self.design = landscape, landscape.design
        self.classes = class_names(self.design)
        self.signed = landscape.outputs == 1
        self.order: Indices = np.arange(0)
        self._baseline = cache(lambda feature: baseline(self.design, feature))

    def aim(self, trace: Trace, *, keep_order: bool) -> None:
        """The order and the axis come from where the run is going, so that they hold still."""
        end = destination(trace)
        goal = trace.optimum.theta if trace.optimum else end
        known = trace.optimum or trace.status in ("converged", "unfinished")
        self.goal = effects(self.landscape, goal) if known else None
        self.goal_name = "best fit" if trace.optimum else "run's end"
        self._diverged = trace.status == "diverged"
        if not (keep_order and len(self.order)):
            self.order = ranked(self.landscape, goal, end)
            self._warning = self._warn()
        seen = np.concatenate([effects(self.landscape, at) for at in (trace.path[0], end, goal)])
        seen = seen[np.isfinite(seen)].clip(-1e300, 1e300)
        reach = float(np.abs(seen).max(initial=0)) or 1.0
        low, high = min(seen.min(initial=0), -0.3 * reach), max(seen.max(initial=0), 0.3 * reach)
        self.ends = 1.06 * np.array([low if self.signed else 0, high])

    def show(self, theta: Floats) -> None:
        self._theta, self.lengths = theta, effects(self.landscape, theta)
        self._each = class_effects(self.landscape, theta)
        self.unused = np.count_nonzero(self.landscape.network.layers(theta)[0][0], axis=0) == 0

    def name(self, feature: int) -> str:
        name, other = self.design.features[feature], self._baseline(feature)
        return name if other is None else f"{name} (vs {other})"

    def favoured(self, feature: int) -> int:
        """The class that a higher value speaks for. With a number to predict, 1 is up."""
        if self.signed:
            return int(self.lengths[feature] > 0)
        return int(self._each[:, feature].argmax())

    def sides(self) -> tuple[str, str]:
        """What a bar to the left means, and one to the right."""
        if not self.signed:
            return "", "a higher value favours"
        if self.classes:
            return f"towards {self.classes[0]}", f"towards {self.classes[1]}"
        return f"lowers {self.design.target.name}", f"raises {self.design.target.name}"

    @property
    def axis_title(self) -> str:
        weight = "weight" if self.signed else "gap between the classes' weights"
        return f"{weight} × the feature's spread (standard deviation)"

    def notes(self) -> list[str]:
        zeros, n = int(self.unused.sum()), len(self.order)
        if self._diverged:
            return ["This run diverges, so its bars say nothing about the features."]
        if zeros == n:
            return ["Every weight is 0 here, so there are no bars.", *self._warning]
        if zeros and self.landscape.problem.l1:
            unused = f"The L1 penalty leaves {zeros:,} of {n:,} features at exactly 0."
            return [unused, *self._warning]
        return self._warning

    def _warn(self) -> list[str]:
        design = self.design
        if len(design.terms) >= design.stats.m:
            return ["Careful: with so few rows, very different weights would fit just as well."]
        if tied := [design.features[j] for j in moving_together(design, self.order)]:
            names = f"{tied[0]}, {tied[1]} and others" if tied[2:] else " and ".join(tied)
            return [f"Careful: {names} move together, so one bar can mislead."]
        if products := [term.name for term in design.terms if len(term.inputs) > 1]:
            return [f"A column also acts through its products, such as {products[0]}."]
        return []

    @np.errstate(all="ignore")
    def describe(self, feature: int) -> str:
        """The arithmetic of one bar."""
        spread, each = self.design.stats.deviation[feature], self._each[:, feature]
        W, _ = self.landscape.network.layers(self.landscape.scaler.unscaled(self._theta))[0]
        lines = [self.name(feature)]
        if self.unused[feature]:
            lines.append("Its weight is exactly 0, so the model does not use it.")
        elif self.signed:
            lines += [
                self._meaning(feature, W[0, feature]),
                f"weight {printed(W[0, feature], 3)} × spread {printed(spread, 3)}"
                f" = {printed(each[0], 3)}",
            ]
        else:
            lines.append(f"A rise of one spread ({printed(spread, 3)}) adds to each class's score:")
            best_first = np.argsort(-each, kind="stable").tolist()
            del best_first[MAX_CLASSES_IN_TIP - 1 : -1]
            lines += [f"{self.classes[k]}: {printed(each[k], 3)}" for k in best_first]
            lines.append(f"The bar is the widest gap: {printed(self.lengths[feature], 3)}")
        if self.goal is not None:
            lines.append(f"At the {self.goal_name}: {printed(self.goal[feature], 3)}")
        return "\n".join(lines)

    def _meaning(self, feature: int, weight: float) -> str:
        if (other := self._baseline(feature)) is None:
            change = f"A rise of {printed(self.design.stats.deviation[feature], 3)}"
            size = self.lengths[feature]
        else:
            change, size = f"Compared with {other}, it", weight
        what = f"the score of {self.classes[1]}" if self.classes else "the prediction"
        verb = "raises" if size > 0 else "lowers"
        return f"{change} {verb} {what} by {printed(abs(size), 3)}, if nothing else changes."
