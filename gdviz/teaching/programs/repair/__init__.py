"""Finds the wrong line by trying edits. One that makes the code right is a proof."""
