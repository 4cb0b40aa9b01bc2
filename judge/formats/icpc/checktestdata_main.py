"""Runs, in the sandbox, the Checktestdata script that lies beside it."""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    # A script takes no arguments, whatever the package has for its other validators.
    sys.argv[1:] = map(str, Path(__file__).parent.glob("*.ctd"))
    runpy.run_module("checktestdata")
