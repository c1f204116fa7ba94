"""A user who does everything that the window offers, in any order."""
