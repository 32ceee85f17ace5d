"""The trash, on every system."""
