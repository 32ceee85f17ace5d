"""Merging folders into one, with nothing lost."""
