"""New rows are read by name, and as the columns that were fitted."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import gdviz

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 2))
Y = X @ [3, -1] + 2
FRAME = pd.DataFrame(X, columns=["x1", "x2"])
SWAPPED = FRAME[["x2", "x1"]]


@pytest.mark.parametrize("fitted_on", [FRAME, X], ids=["frame", "array"])
@pytest.mark.parametrize(
    "asked",
    [
        SWAPPED,
        SWAPPED.assign(other="a"),
        SWAPPED.to_dict("list"),
        SWAPPED.to_records(index=False),
        pl.DataFrame(SWAPPED.to_dict("list")),
        pd.DataFrame(X),
    ],
)
def test_named_columns_go_by_name(fitted_on, asked):
    assert gdviz.fit(fitted_on, Y).predict(asked) == pytest.approx(Y, abs=1e-4)


@pytest.mark.parametrize("row", [SWAPPED.iloc[0], SWAPPED.iloc[0].to_dict(), list(X[0])])
def test_one_row_may_come_alone(row):
    assert gdviz.fit(FRAME, Y).predict(row) == pytest.approx(Y[:1], abs=1e-4)


@pytest.mark.parametrize("names", [["foo", "bar"], ["x1", "x1"], [1, 0], ["1", "2"]])
def test_other_names_are_refused(names):
    with pytest.raises(gdviz.InputError, match="fitted on x1, x2"):
        gdviz.fit(FRAME, Y).predict(pd.DataFrame(X, columns=names))


def test_whole_numbers_are_names_too():
    years = pd.DataFrame(X, columns=[2020, 2021])
    assert gdviz.fit(years, Y).predict(years[[2021, 2020]]) == pytest.approx(Y, abs=1e-4)


def test_a_series_goes_by_its_name():
    with pytest.raises(gdviz.InputError, match="no column “x1”"):
        gdviz.fit(FRAME["x1"], Y).predict(FRAME["x2"])


COLUMNS = {
    "codes": pd.Series(["01", "02", "0G"]),
    "counts": pd.Series(["0", "1", "2", "3+", "3+"]),
    "flags": pd.Series([True, False, None], dtype="boolean"),
    "category": pd.Series([10, 20, 35], dtype="category"),
    "rare label": pd.Series(["0", "1", "2"] * 10 + ["3+"], dtype="category"),
    "decimal comma": pd.Series(["1,5", "1,250"]),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_any_batch_gives_each_level_its_mean(name):
    column = pd.concat([COLUMNS[name]] * 4, ignore_index=True)
    y = pd.Series(np.random.default_rng(1).normal(size=len(column)))
    frame = pd.DataFrame({"c": column})
    expected = y.groupby(column, observed=True).transform("mean").to_numpy()
    result = gdviz.fit(frame, y, optimizer="newton")
    for rows in (slice(None), slice(4), slice(1), slice(1, 2), slice(-1, None)):
        assert result.predict(frame[rows]) == pytest.approx(expected[rows], nan_ok=True)


def test_a_polars_category_of_digits_stays_a_category():
    frame = pl.DataFrame({"c": pl.Series(["10", "20", "35"] * 3, dtype=pl.Categorical)})
    assert gdviz.fit(frame, np.arange(9.0)).features == ["c=20", "c=35"]


def test_a_level_that_was_not_fitted_is_refused():
    result = gdviz.fit({"c": ["a", "b", "c", "a"]}, [1, 2, None, 3])
    with pytest.raises(gdviz.InputError, match="no value “c”"):
        result.predict(["c"])


def test_a_word_among_numbers_is_refused_in_any_batch():
    result = gdviz.fit([1, 2, 4], [3, 5, 9])
    with pytest.raises(gdviz.InputError, match="“oops” is not"):
        result.predict([*range(50), "oops"])


class Tensor:
    """As PyTorch's behaves while it requires a gradient."""

    def __init__(self, values, tracked=True):
        self.values, self.tracked, self.shape = values, tracked, values.shape

    def __array__(self, dtype=None, copy=None):
        if self.tracked:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")
        return self.values

    def detach(self):
        return Tensor(self.values, tracked=False)

    cpu = to_dense = double = lambda self: self


@pytest.mark.parametrize("wrap", [sparse.csr_matrix, sparse.coo_array, Tensor])
def test_sparse_matrices_and_tensors_are_read(wrap):
    result = gdviz.fit(wrap(X), wrap(Y[:, None]))
    assert result.optimum.w == pytest.approx([3, -1])
    assert result.predict(wrap(X)) == pytest.approx(Y, abs=1e-4)


def test_a_vast_sparse_matrix_is_refused_before_it_is_filled_in():
    with pytest.raises(gdviz.InputError, match="too large"):
        gdviz.fit(sparse.coo_array((10**6, 10**5)), np.zeros(10**6))


def test_a_percentage_is_read_as_in_the_file_and_refused_for_fractions():
    percent = gdviz.fit({"x": ["10%", "50%", "80%"]}, [1, 5, 8]).trace.landscape.design
    assert percent.input_value(0, "85%") == 85
    with pytest.raises(gdviz.InputError, match="not a number"):
        gdviz.fit([0.1, 0.5, 0.8], [1, 5, 8]).trace.landscape.design.input_value(0, "85%")
