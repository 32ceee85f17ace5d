"""The window's state and actions, and its bridge to the engine."""
