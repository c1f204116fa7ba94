"""Edited copies of a table. The user's file is never touched."""

from dataclasses import replace

from gdviz.common.arrays import Flags
from gdviz.data.table import Table


def keep_rows(table: Table, kept: Flags) -> Table:
    columns = (replace(column, values=column.values[kept]) for column in table.columns)
    return replace(table, columns=tuple(columns))
