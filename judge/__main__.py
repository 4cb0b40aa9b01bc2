import os
import sys

# `python -m` searches the current folder first, where a submission called `random.py` would be imported.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from judge.cli import program

program()
