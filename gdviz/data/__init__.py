"""From a file to a table, and from a table to a matrix."""
