"""Frozen data and pure rules. Named tuples, because they import several times faster than dataclasses."""
