"""Reading YAML. Importing PyYAML takes a sixth of a short run, so parsed files are kept in the cache."""

import marshal
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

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
    key = digest_files({"": data}, _parser_digest())
    with suppress(Exception):  # Whatever is wrong with the cache, the file can be parsed.
        if folder := _parsed_files(cache_folder()).get(key):
            return _from_plain(marshal.loads((folder / "node").read_bytes()), str(path))
    node = parse_yaml(data, str(path))
    with suppress(JudgeError, OSError):
        plain = marshal.dumps(_as_plain(node))
        _parsed_files(cache_folder()).put(key, lambda folder: (folder / "node").write_bytes(plain))
    return node


def parse_yaml(data: bytes, file: str) -> Node:
    from judge.files.yaml_parser import compose  # This is the import that the cache saves.

    return compose(data, file)


def _as_plain(node: Node) -> tuple[int, Any, bool]:
    """pickle would take the nodes as they are, but its import takes 2 ms."""
    value: object = node.value
    if isinstance(value, list):
        value = [_as_plain(item) for item in value]
    elif isinstance(value, dict):
        value = {key: _as_plain(item) for key, item in value.items()}
    return node.line, value, node.is_quoted


def _from_plain(plain: tuple[int, Any, bool], file: str) -> Node:
    line, value, is_quoted = plain
    if isinstance(value, list):
        value = [_from_plain(item, file) for item in value]
    elif isinstance(value, dict):
        value = {key: _from_plain(item, file) for key, item in value.items()}
    return Node(file, line, value, is_quoted)


@cache
def _parser_digest() -> list[str]:
    return [digest_file(Path(__file__).with_name(name)) for name in ("yaml_nodes.py", "yaml_parser.py")]


@cache
def _parsed_files(root: Path) -> FolderCache:
    """A package may have a file for each case, and a cache looks through all its entries when it is new."""
    return FolderCache("yaml")
