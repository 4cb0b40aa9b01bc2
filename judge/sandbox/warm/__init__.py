"""The folder that goes on PYTHONPATH to turn `python my.py` into a spawner."""
