"""Where files come from: the scope, the walk, the watcher and digests."""
