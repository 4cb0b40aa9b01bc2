"""A first look at a problem's folder, from which its format is told and its loader starts."""

import os
from functools import cached_property
from pathlib import Path

from judge.files.links import is_within
from judge.files.yaml_files import read_yaml
from judge.files.yaml_nodes import Node
from judge.model.errors import JudgeError

SPEC_FILES = ("problem.yaml", "problem.yml")
CONFIG_FILES = ("config.yaml", "config.yml")


def find_spec(folder: Path) -> Path | None:
    specs = sorted(name for name in os.listdir(folder) if name.lower() in SPEC_FILES)
    if len(specs) > 1:
        raise JudgeError(f"{folder} has both {specs[0]} and {specs[1]}; keep one")
    return folder / specs[0] if specs else None


class ProblemFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.resolve().name
        # Its files and folders are kept by their names in small letters.
        self.entries = {name.lower(): path / name for name in os.listdir(path)}
        spec_file = find_spec(path)
        self.spec = read_yaml(spec_file) if spec_file else Node(str(path), 1, None)
        # Hydro and Luogu keep their cases here.
        self.testdata = self.entries.get("testdata", path)
        self.notes: list[str] = []

    def note(self, what: str, names: list[str]) -> None:
        """Records for `Problem.notes` what the loader has left aside, if anything."""
        if names:
            self.notes.append(f"{what}: {', '.join(names)}")

    def has(self, *names: str) -> bool:
        """Tells whether it holds any of these."""
        return not self.entries.keys().isdisjoint(names)

    def is_marked_by(self, *names: str) -> bool:
        """Another judge's settings count only where there is no problem.yaml."""
        return self.has(*names) and not self.has(*SPEC_FILES)

    def part(self, name: str) -> Path:
        """Finds a file or folder in any letter case. It need not exist."""
        exact = self.path / name
        return exact if exact.exists() else self.entries.get(name, exact)

    @cached_property
    def config(self) -> Node:
        """This is the config.yaml of Hydro or Luogu, or else an empty node."""
        for name in sorted(os.listdir(self.testdata)):
            if name.lower() in CONFIG_FILES and is_within(self.testdata / name, self.path):
                return read_yaml(self.testdata / name)
        return Node(str(self.testdata), 1, None)
