"""Checking a whole problem: one module for each thing that is checked."""
