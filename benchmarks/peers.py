"""The alternatives, run from their own environment. Times are in seconds."""

import os
import time

import numpy as np
from shared import CLASSES, best, data, peak_megabytes, serve


def formulas(m, n, model, iterations):
    """An iteration as a course's notebook has it."""
    X, Y = data(m, n, model)
    X = X.T.copy()

    def descend():
        w, b, costs = np.zeros(n), 0.0, []
        for _ in range(iterations):
            Z = w @ X + b
            A = 1 / (1 + np.exp(-Z)) if model == "logistic" else Z
            dZ = A - Y
            if model == "logistic":
                costs.append(-np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A)) / m)
            else:
                costs.append(np.sum(dZ**2) / (2 * m))
            w, b = w - 0.1 * (X @ dZ / m), b - 0.1 * np.sum(dZ) / m

    return best(descend, 5) / iterations


def scikit_learn(m, n, model):
    from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss
    from sklearn.linear_model._linear_loss import LinearModelLoss

    X, y = data(m, n, model)
    many = model == "softmax"
    loss = HalfMultinomialLoss(n_classes=CLASSES) if many else HalfBinomialLoss()
    cost, theta = LinearModelLoss(loss, True), _weights(n, model).T
    return best(lambda: cost.loss_gradient(theta, X, y, n_threads=os.cpu_count()))


def _weights(n, model):
    shape = (n + 1, CLASSES) if model == "softmax" else n + 1
    return np.random.default_rng(0).normal(0, 0.1, shape)


def pytorch(m, n, model):
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

    X, y, theta = map(torch.from_numpy, (*data(m, n, model), _weights(n, model)))
    theta.requires_grad_()
    loss = binary_cross_entropy_with_logits
    if model == "softmax":
        loss, y = cross_entropy, y.long()
    return best(lambda: loss(X @ theta[:-1] + theta[-1], y).backward())


def pytorch_batch_step(m, n):
    """A hand-written loop over shuffled tensors, far quicker than a DataLoader and optim.SGD."""
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits

    X, y = map(torch.from_numpy, data(m, n, "logistic"))
    theta = torch.zeros(n + 1, dtype=torch.float64, requires_grad=True)
    batches = torch.randperm(m).split(32)[:3000]

    def descend():
        for rows in batches:
            binary_cross_entropy_with_logits(X[rows] @ theta[:-1] + theta[-1], y[rows]).backward()
            with torch.no_grad():
                theta.sub_(theta.grad, alpha=0.1)
                theta.grad = None

    return best(descend, 3) / len(batches)


def jax(m, n, model):
    import jax

    jax.config.update("jax_enable_x64", True)
    X, y, theta = map(jax.numpy.asarray, (*data(m, n, model), _weights(n, model)))
    y = jax.nn.one_hot(y.astype(int), CLASSES) if model == "softmax" else y

    def cost(theta, X, y):
        z = X @ theta[:-1] + theta[-1]
        if model == "softmax":
            return -(jax.nn.log_softmax(z) * y).sum() / m
        return (jax.numpy.logaddexp(0, z) - y * z).mean()

    step = jax.jit(jax.value_and_grad(cost))
    return best(lambda: jax.block_until_ready(step(theta, X, y)))


def orange_load(path):
    from Orange.data import Table

    return best(lambda: Table(path), 1)


def _orange_widget():
    from AnyQt.QtWidgets import QApplication
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
    from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent

    app = QApplication([])
    widget = OWGradientDescent()
    widget.resize(1600, 900)
    widget.show()
    app.processEvents()
    domain = Domain([*map(ContinuousVariable, "ab")], DiscreteVariable("y", ("0", "1")))

    def show(m, seed=7):
        table = Table.from_numpy(domain, *data(m, 2, "logistic", seed))
        began = time.perf_counter()
        widget.set_data(table)
        app.processEvents()
        return time.perf_counter() - began

    return show


def orange_contour(m):
    """Seconds from new data to its painted contour, and peak megabytes."""
    show = _orange_widget()
    return float(np.median([show(m, seed) for seed in range(5)])), peak_megabytes()


def orange_start():
    show = _orange_widget()
    show(40)
    return time.time()


def matplotlib_frame():
    """Contour, fit and cost with three runs, blitted, at 1600 × 900."""
    import matplotlib.pyplot as plt

    plt.switch_backend("QtAgg")
    figure, axes = plt.subplot_mosaic("AB;AC", figsize=(16, 9), dpi=100, width_ratios=(3, 2))
    X, y = data(40, 1, "linear")
    w, b = np.meshgrid(*[np.linspace(-1, 1, 193)] * 2)
    axes["A"].contourf(w, b, w**2 + w * b + b**2, 16)
    axes["B"].scatter(X, y)
    t = np.arange(1001)
    paths = [np.column_stack([(-0.99) ** t / k, 0.99**t - 0.1 * k]) for k in (1, 2, 3)]
    for path in paths:
        axes["A"].plot(*path.T, lw=0.7, alpha=0.4)
        axes["C"].plot(t, path[:, 1], lw=0.7, alpha=0.4)
    runs = [
        [axes[name].plot([], [], "-o", markevery=[-1], animated=True)[0] for name in "ABC"]
        for _ in paths
    ]
    plt.show(block=False)
    plt.pause(0.3)
    ground, times = figure.canvas.copy_from_bbox(figure.bbox), []
    for now in range(1, 300):
        began = time.perf_counter()
        figure.canvas.restore_region(ground)
        for path, lines in zip(paths, runs, strict=True):
            places = path[:now].T, ([-2, 2], path[now] * [-2, 2]), (t[:now], path[:now, 1])
            for line, place in zip(lines, places, strict=True):
                line.set_data(*place)
                line.axes.draw_artist(line)
        figure.canvas.blit(figure.bbox)
        figure.canvas.flush_events()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


if __name__ == "__main__":
    serve(globals())
