"""Adding cases to a problem, and rebuilding those that its spec lists."""
