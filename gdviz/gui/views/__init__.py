"""Plots, one a file. They do not know each other."""
