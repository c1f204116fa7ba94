"""Watch gradient descent at work on your own data."""
