"""Which files match: classes, pairs and groups."""
