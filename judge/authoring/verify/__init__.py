"""Checking a whole problem: its cases, its solutions, its checker and its time limit."""
