"""Moving files away, and back: the plan, the last check, the trash and undo."""
