"""Two documents side by side, read afresh."""
