"""Judging a case, a solution and a batch."""
