__version__ = VERSION = "0.2.0"
