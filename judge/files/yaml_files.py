"""Reading YAML. Importing PyYAML takes a sixth of a short run, so parsed files are kept in the cache."""

import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

from judge.files.cache import FolderCache, cache_folder
from judge.files.digests import digest_file, digest_files
from judge.files.yaml_nodes import Node
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size

LARGEST_DOCUMENT = 8 * MIB


def read_yaml(path: Path) -> Node:
    with path.open("rb") as file:
        data = file.read(LARGEST_DOCUMENT + 1)
    if len(data) > LARGEST_DOCUMENT:
        raise JudgeError(f"{path}: larger than {format_size(LARGEST_DOCUMENT)}, the limit for a YAML file")
    key = digest_files({str(path): data}, _parser_digest())
    with suppress(Exception):  # Whatever is wrong with the cache, the file can be parsed.
        if folder := _parsed_files(cache_folder()).get(key):
            kept: Node = pickle.loads((folder / "node").read_bytes())
            return kept
    node = parse_yaml(data, str(path))
    with suppress(JudgeError, OSError):
        _parsed_files(cache_folder()).put(
            key, lambda folder: (folder / "node").write_bytes(pickle.dumps(node))
        )
    return node


def parse_yaml(data: bytes, file: str) -> Node:
    from judge.files.yaml_parser import compose  # This is the import that the cache saves.

    return compose(data, file)


@cache
def _parser_digest() -> list[str]:
    return [digest_file(Path(__file__).with_name(name)) for name in ("yaml_nodes.py", "yaml_parser.py")]


@cache
def _parsed_files(root: Path) -> FolderCache:
    """A package may have a file for each case, and a cache looks through all its entries when it is new."""
    return FolderCache("yaml")
