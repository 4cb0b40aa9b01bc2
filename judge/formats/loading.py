"""Telling the formats apart, and loading a problem in whichever it is."""

import os

from judge.formats.locating import find_problem
from judge.formats.native import load_native
from judge.model.problem import Problem


def load_problem(name: str | os.PathLike[str]) -> Problem:
    return load_native(find_problem(name))
