"""What setters do to a problem: add, generate, stress, verify, export."""
