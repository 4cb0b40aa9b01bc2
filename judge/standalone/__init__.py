"""The validators of exported packages. Other judges run them, with only Python 3.9's standard library.

problemtools wants an output validator to be one entry, and BAPCtools takes no folder inside a program. So a
validator is one file: importer.py, followed by the unchanged sources of the modules that it imports.
"""

import pickle
from pathlib import Path
from pprint import pformat

from judge.model.description import InputDescription

_ROOT = Path(__file__).parents[1]
_MODULES = {
    "input_validator": ("inputs/items/*", "inputs/language/*", "inputs/reader", "model/description"),
    "output_validator": ("standalone/refereeing", "checkers/*", "files/streams", "model/verdict"),
}
_NOT_NEEDED = ("__init__", "diff", "searching", "spec", "expression_parser")


def shipped_sources(validator: str) -> dict[str, str]:
    """Returns the source of each module that the validator needs, by the module's name."""
    sources = {}
    for pattern in (f"standalone/{validator}", *_MODULES[validator], "model/errors"):
        for path in sorted(_ROOT.glob(f"{pattern}.py")):
            if path.stem not in _NOT_NEEDED:
                name = ".".join(("judge", *path.parent.relative_to(_ROOT).parts, path.stem))
                sources[name] = path.read_text(encoding="utf-8")
    return sources


def script(validator: str, **settings: object) -> bytes:
    """The settings are plain data, which the validator's `main` takes."""
    importer = (_ROOT / "standalone/importer.py").read_text(encoding="utf-8")
    sources = pformat(shipped_sources(validator), width=200)
    return f"{importer}\n\nrun({validator!r}, {pformat(settings)}, {sources})\n".encode()


def description_script(description: InputDescription) -> bytes:
    items = pickle.dumps((description.items, description.group_limits), protocol=4)
    return script("input_validator", pickled_items=items)
