"""Ways to show results. These read results and decide nothing."""
