"""JSON and TOML as the same nodes as YAML. Their parsers give no lines, so a node is placed by its keys."""

from collections.abc import Callable
from itertools import count

from judge.files.yaml_nodes import Node, check_size
from judge.model.errors import JudgeError


def parse_nodes(data: bytes, parse: Callable[[str], object], file: str) -> Node:
    """`parse` is such as `json.loads`."""
    whole, numbers = Node(file, 0, None), count(1)

    def wrap(value: object, place: str, depth: int) -> Node:
        check_size(whole, next(numbers), depth)
        if isinstance(value, dict):
            entries = {key: wrap(each, f"{place}, {key[:20]}", depth + 1) for key, each in value.items()}
            return Node(place, 0, entries)
        if isinstance(value, list):
            items = [wrap(each, f"{place} #{at}", depth + 1) for at, each in enumerate(value, 1)]
            return Node(place, 0, items)
        return Node(place, 0, None if value is None else str(value), is_quoted=isinstance(value, str))

    try:
        return wrap(parse(data.decode("utf-8-sig")), file, 0)
    except (ValueError, RecursionError) as error:
        raise JudgeError(f"{file} cannot be parsed: {error}") from None
