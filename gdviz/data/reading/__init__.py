"""Turn a file, pasted cells or arrays into a table.

Importing this is cheap: each format's reader, and its library, is imported when it is needed.
"""

from gdviz.data.reading.arrays import table_from_arrays, table_from_columns
from gdviz.data.reading.formats import SUFFIXES, read_pasted, read_table, sheet_names
from gdviz.data.reading.options import ReadOptions

__all__ = [
    "SUFFIXES",
    "ReadOptions",
    "read_pasted",
    "read_table",
    "sheet_names",
    "table_from_arrays",
    "table_from_columns",
]
