"""Losses, objectives, optimizers and exact optima: NumPy, with no I/O."""
