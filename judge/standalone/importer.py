#!/usr/bin/env python3
"""A validator, written by `judge export`. Its settings and the sources of its modules are at the end."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType


def run(validator: str, settings: dict[str, object], sources: dict[str, str]) -> None:
    class Importer:
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            if name.split(".")[0] != "judge":
                return None
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

        def create_module(self, spec: ModuleSpec) -> None:
            """The usual kind of module will do."""

        def exec_module(self, module: ModuleType) -> None:
            exec(compile(sources.get(module.__name__, ""), module.__name__, "exec"), vars(module))

    sys.meta_path.insert(0, Importer())
    sys.exit(import_module(f"judge.standalone.{validator}").main(**settings))
