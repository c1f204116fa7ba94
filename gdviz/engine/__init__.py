"""Experiments, their descents, and what can be said about them."""
