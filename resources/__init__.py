"""Datasets, examples, lessons and icons. The wheel holds this folder as `gdviz.resources`."""
