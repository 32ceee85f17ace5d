"""What the user makes of the groups: marks, decisions, filters and what to keep."""
