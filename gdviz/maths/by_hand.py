"""The dot product, the cost and the gradient, each as a for-loop and vectorized.

The window shows the bodies of these functions side by side, so their lines stay short.
X is n × m: feature j of row i is `X[j, i]`. There is no penalty.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gdviz.common.arrays import Floats

Gradient: TypeAlias = tuple[Floats, float]


def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def log_loss(z: Any, y: Any) -> Any:
    """−[y log a + (1 − y) log(1 − a)] for a = σ(z), in a form that never takes log 0."""
    return np.logaddexp(0, z) - y * z


def dot_loop(w: Floats, x: Floats) -> float:
    total = 0.0
    for j in range(len(w)):
        total += w[j] * x[j]
    return total


def dot_vectorized(w: Floats, x: Floats) -> float:
    return float(np.dot(w, x))


def linear_cost_loop(X: Floats, y: Floats, w: Floats, b: float) -> float:
    m = len(y)
    total = 0.0
    for i in range(m):
        z = dot_loop(w, X[:, i]) + b
        total += (z - y[i]) ** 2
    return total / (2 * m)


def linear_cost_vectorized(X: Floats, y: Floats, w: Floats, b: float) -> float:
    m = len(y)
    Z = w @ X + b
    total: float = np.sum((Z - y) ** 2)
    return total / (2 * m)


def linear_gradient_loop(X: Floats, y: Floats, w: Floats, b: float) -> Gradient:
    n, m = X.shape
    dw, db = np.zeros(n), 0.0
    for i in range(m):
        z = dot_loop(w, X[:, i]) + b
        for j in range(n):
            dw[j] += X[j, i] * (z - y[i])
        db += z - y[i]
    return dw / m, db / m


def linear_gradient_vectorized(X: Floats, y: Floats, w: Floats, b: float) -> Gradient:
    m = len(y)
    Z = w @ X + b
    dZ = Z - y
    return X @ dZ / m, np.sum(dZ) / m


def logistic_cost_loop(X: Floats, y: Floats, w: Floats, b: float) -> float:
    m = len(y)
    total = 0.0
    for i in range(m):
        z = dot_loop(w, X[:, i]) + b
        total += log_loss(z, y[i])
    return total / m


def logistic_cost_vectorized(X: Floats, y: Floats, w: Floats, b: float) -> float:
    m = len(y)
    Z = w @ X + b
    total: float = np.sum(log_loss(Z, y))
    return total / m


def logistic_gradient_loop(X: Floats, y: Floats, w: Floats, b: float) -> Gradient:
    n, m = X.shape
    dw, db = np.zeros(n), 0.0
    for i in range(m):
        a = sigmoid(dot_loop(w, X[:, i]) + b)
        for j in range(n):
            dw[j] += X[j, i] * (a - y[i])
        db += a - y[i]
    return dw / m, db / m


def logistic_gradient_vectorized(X: Floats, y: Floats, w: Floats, b: float) -> Gradient:
    m = len(y)
    A = sigmoid(w @ X + b)
    dZ = A - y
    return X @ dZ / m, np.sum(dZ) / m


class Forms(NamedTuple):
    loop: Callable[..., Any]
    vectorized: Callable[..., Any]


DOT = Forms(dot_loop, dot_vectorized)
FORMS = {
    "linear": {
        "dot": DOT,
        "cost": Forms(linear_cost_loop, linear_cost_vectorized),
        "gradient": Forms(linear_gradient_loop, linear_gradient_vectorized),
    },
    "logistic": {
        "dot": DOT,
        "cost": Forms(logistic_cost_loop, logistic_cost_vectorized),
        "gradient": Forms(logistic_gradient_loop, logistic_gradient_vectorized),
    },
}
