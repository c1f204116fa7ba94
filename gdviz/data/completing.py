"""The reading options that hold for every format: codes for missing values, and other files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count
from gdviz.data.joining import is_named, with_labels, with_validation
from gdviz.data.missing_codes import with_missing
from gdviz.data.problem import Problem
from gdviz.data.reading import ReadOptions, read_table
from gdviz.data.reading.arrays import convert_columns, has_names, table_from_arrays
from gdviz.data.table import Column, Table


def load_table(path: Path, options: ReadOptions, max_rows: int | None = None) -> Table:
    """The table in a file, with all that the options add to it."""
    return completed(read_table(path, options, max_rows), options, max_rows)


def completed(table: Table, options: ReadOptions, max_rows: int | None = None) -> Table:
    """`max_rows` is for a preview, of which `table` may be only the first rows."""

    def read(option: str, how: ReadOptions) -> Table:
        path = Path(getattr(options, option))
        try:
            return _decoded(read_table(path, how, max_rows), options, quietly=True)
        except InputError as error:
            message = error.message if path.name in error.message else f"{path.name}: {error}"
            raise InputError(message, option) from error

    def labelled(rows: Table, option: str) -> Table:
        if not getattr(options, option):
            return rows
        labels = _labels_for(rows, lambda how: read(option, how), options, rows.rows == max_rows)
        return with_labels(rows, labels, option)

    if options.validation_labels and not options.validation:
        raise InputError("Validation targets need a file of validation rows.", "validation")
    table = labelled(_decoded(table, options), "labels")
    if not options.validation:
        return table
    other = labelled(read("validation", replace(options, sheet=None)), "validation_labels")
    if options.labels and options.validation_labels:  # the two may name the target differently
        target = replace(other.columns[-1], name=table.columns[-1].name)
        other = replace(other, columns=(*other.columns[:-1], target))
    elif options.labels and len(other.columns) < len(table.columns):
        raise InputError(
            f"{other.name} has no column for the target.",
            "validation_labels",
            hint="Give --validation-labels the file that holds it.",
        )
    return with_validation(table, other)


def with_validation_data(table: Table, held: Table | tuple[Any, ...], problem: Problem) -> Table:
    """`held` is a table, or a pair (X, y) whose columns with no names are the features in order."""
    if isinstance(held, Table):
        return with_validation(table, held)
    if len(held) != 2 or held[1] is None:
        raise InputError("Give validation data as a pair: validation=(X, y).", "validation")
    *inputs, target = (given := table_from_arrays(*held)).columns
    if not has_names(held[0]):
        if len(inputs) != len(problem.features):
            raise InputError(
                f"The validation X needs {count(len(problem.features), 'column')} "
                f"({listing(problem.features)}), not {len(inputs):,}.",
                "validation",
            )
        inputs = [replace(c, name=name) for c, name in zip(inputs, problem.features, strict=True)]
    columns = *inputs, replace(target, name=problem.target)
    other = replace(given, name="your validation data", columns=columns)
    return with_validation(table, other, by_name=True)


def _labels_for(
    table: Table, read: Callable[[ReadOptions], Table], options: ReadOptions, cut_short: bool
) -> Table:
    """In a column of words a header looks like any other row, so the count of rows decides."""
    how = ReadOptions(options.encoding, decimal=options.decimal, keep_case=options.keep_case)
    labels = read(how)
    named, extra = is_named(labels), labels.rows - table.rows
    if labels.columns[-1].kind == "text" and (cut_short or extra == (-1 if named else 1)):
        again = read(replace(how, header=not named))
        # A header is never one of its column's labels, and a first label is likely to recur.
        header = (labels if named else again).columns[-1]
        if (header.name in header.levels) == named:
            return again
    return labels


def _decoded(table: Table, options: ReadOptions, *, quietly: bool = False) -> Table:
    if not options.missing:
        return table
    blanked = with_missing(table, options.missing)
    columns = (
        new if new is old else _as_numbers(new, options)
        for old, new in zip(table.columns, blanked.columns, strict=True)
    )
    return replace(table if quietly else blanked, columns=tuple(columns))


def _as_numbers(column: Column, options: ReadOptions) -> Column:
    """A code such as M may be all that made a column text."""
    if column.kind != "text" or column.category:
        return column
    (levels,), _ = convert_columns([(column.name, list(column.levels))], options)
    if levels.kind != "number":
        return column
    values, supplied = column.looked_up(levels.values)
    return replace(levels, values=values, supplied=supplied)
