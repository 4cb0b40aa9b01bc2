"""Hand-ins, whose they are, and what becomes of their marks."""
