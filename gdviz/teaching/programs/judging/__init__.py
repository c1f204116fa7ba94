"""Calls each routine on tiny problems, and holds its numbers against the right ones."""
