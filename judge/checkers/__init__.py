"""Pure comparisons of outputs, and the protocols of checker programs."""
