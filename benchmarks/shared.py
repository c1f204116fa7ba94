"""What gdviz's cases and its peers' have in common. It needs only NumPy."""

import json
import resource
import sys
import timeit

import numpy as np

CLASSES = 5


def data(m, n, model, seed=7):
    """X is m × n."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, n))
    if model == "softmax":
        Z = X @ random.normal(size=(n, CLASSES)) / np.sqrt(n) + random.gumbel(size=(m, CLASSES))
        return X, Z.argmax(axis=1).astype(float)
    y = X @ random.normal(size=n) / np.sqrt(n) + 0.5 + random.normal(size=m)
    return X, (y > 0).astype(float) if model == "logistic" else y


def best(work, repeats=9):
    """The least of several times, in seconds."""
    return min(timeit.repeat(work, number=1, repeat=repeats))


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def serve(cases):
    """Run the case that the command line names, and print its answer as JSON."""
    name, *arguments = sys.argv[1:]
    print(json.dumps(cases[name](*map(json.loads, arguments))), flush=True)
