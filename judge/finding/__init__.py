"""From the paths that a user names to a plan: whose each file is, and what for."""
