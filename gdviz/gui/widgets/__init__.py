"""Small controls that hold no state of their own."""
