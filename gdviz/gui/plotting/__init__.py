"""The drawing that all views share."""
