"""Reading YAML. Importing PyYAML takes a sixth of a short run, so parsed files are kept in the cache."""

import marshal
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from judge.files.cache import FolderCache
from judge.files.digests import digest_file, digest_files
from judge.files.yaml_nodes import Node, T
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size

LARGEST_DOCUMENT = 8 * MIB


def read_document(path: Path, largest: int = LARGEST_DOCUMENT) -> bytes:
    """Reads a file of settings, which must be small enough to parse."""
    with path.open("rb") as file:
        data = file.read(largest + 1)
    if len(data) > largest:
        raise JudgeError(f"{path}: larger than {format_size(largest)}, which is the limit")
    return data


def read_yaml(path: Path) -> Node:
    data = read_document(path)
    key = digest_files({"": data}, _parser_digest())
    with suppress(Exception):  # Whatever is wrong with the cache, the file can be parsed.
        if folder := FolderCache("yaml").get(key):
            return _converted(marshal.loads((folder / "node").read_bytes()), str(path), Node._make)
    node = parse_yaml(data, str(path))
    with suppress(JudgeError, OSError):
        # pickle would take the nodes as they are, but its import takes 2 ms.
        plain = marshal.dumps(_converted(node, "", tuple))
        FolderCache("yaml").put(key, lambda folder: (folder / "node").write_bytes(plain))
    return node


def parse_yaml(data: bytes, file: str) -> Node:
    from judge.files.yaml_parser import compose  # This is the import that the cache saves.

    return compose(data, file)


def _converted(node: tuple[Any, ...], file: str, make: Callable[[Iterable[Any]], T]) -> T:
    """Turns a tree of nodes into plain tuples, or back, and gives each of them this file."""
    _, line, value, is_quoted = node
    if isinstance(value, list):
        value = [_converted(item, file, make) for item in value]
    elif isinstance(value, dict):
        value = {key: _converted(item, file, make) for key, item in value.items()}
    return make((file, line, value, is_quoted))


@cache
def _parser_digest() -> list[str]:
    return [digest_file(Path(__file__).with_name(f"yaml_{name}.py")) for name in ("files", "nodes", "parser")]
