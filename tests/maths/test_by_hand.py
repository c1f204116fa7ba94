import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdviz.maths.by_hand import DOT, FORMS
from gdviz.maths.losses import LOSSES
from gdviz.maths.regression import Regression


@pytest.mark.parametrize("dot", DOT)
def test_the_first_example(dot):
    assert dot(np.array([1, 2, 3, 4]), np.array([-1, 4, 3, 2])) == 24


@pytest.mark.parametrize("model", FORMS)
@given(n=st.integers(1, 6), m=st.integers(1, 30), seed=st.integers(0, 10**6))
def test_the_loop_is_an_oracle_for_the_vectorized_form_and_the_engine(model, n, m, seed):
    rng = np.random.default_rng(seed)
    X, theta = rng.normal(0, 3, (n, m)), rng.normal(size=n + 1)
    y = rng.normal(size=m) if model == "linear" else rng.integers(2, size=m).astype(float)
    arguments = X, y, theta[:-1], theta[-1]
    cost, vectorized_cost = (form(*arguments) for form in FORMS[model]["cost"])
    slope, vectorized_slope = (np.append(*form(*arguments)) for form in FORMS[model]["gradient"])
    assert (vectorized_cost, *vectorized_slope) == pytest.approx((cost, *slope), 1e-9, 1e-11)

    engine = Regression(np.vstack([X, np.ones(m)]), y, LOSSES[model], np.zeros(n + 1), m)
    for fast in [engine, engine.compressed()] if model == "linear" else [engine]:
        expected = pytest.approx((cost, *slope), 1e-9, 1e-11)
        assert (fast.cost(theta), *fast.gradient(theta)) == expected
        assert tuple(np.append(*fast.cost_and_gradient(theta))) == expected
