"""One loader for each problem format, all into the same `Problem`."""
