"""Baselines and shards, with which CI tells what got worse."""
