"""Forms, tables and bars, one a file. They do not know each other."""
