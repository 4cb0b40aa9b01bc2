"""From the bytes of a YAML document to nodes, within limits of size and nesting."""

from collections.abc import Iterator

import yaml

from judge.files.yaml_nodes import Node, check_size
from judge.model.errors import JudgeError

_NOTHING = ("", "~", "null", "Null", "NULL")
_USUAL_CAUSES = {
    b"\t": "indent with spaces, not tabs",
    b"```": "remove the ``` lines",
    "\u00a0".encode(): "replace the no-break space with a plain one",
    "：".encode(): "replace the full-width colon with ': '",
}


def compose(data: bytes, file: str) -> Node:
    try:
        events = yaml.parse(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        documents = list(_Composer(file, events).documents())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        near = b"".join(data.splitlines()[max(line - 2, 0) : line])
        hint = "".join(f" ({advice})" for mark, advice in _USUAL_CAUSES.items() if mark in near)
        raise JudgeError(f"{file}:{line}: not valid YAML: {error.problem}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise JudgeError(f"{file}:{line}: {error.reason}; save the file as plain UTF-8 text") from None
    filled = [document for document in documents if document.value is not None]
    if len(filled) > 1:
        raise filled[1].error("a second YAML document starts here; remove the '---' before it")
    return filled[0] if filled else Node(file, 1, None)


class _Composer:
    """Builds nodes from the parser's events. PyYAML's own composer bounds neither depth nor aliases."""

    def __init__(self, file: str, events: Iterator[object]) -> None:
        self._file = file
        self._events = events
        self._anchors: dict[str, Node] = {}
        self._count = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield from self._until_end(0)

    def _until_end(self, depth: int) -> Iterator[Node]:
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent):
                return
            node = Node(self._file, event.start_mark.line + 1 if event.start_mark else 1, None)
            self._count_nodes(node, depth, node)
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in self._anchors:
                    raise node.error(f"'*{event.anchor}' names no anchor; put a pattern in quotes")
                self._count_nodes(self._anchors[event.anchor], depth, node)
                node = self._anchors[event.anchor]
            elif isinstance(event, yaml.SequenceStartEvent):
                node = node._replace(value=list(self._until_end(depth + 1)))
            elif isinstance(event, yaml.MappingStartEvent):
                node = node._replace(value=_pair_up(list(self._until_end(depth + 1)), bool(event.flow_style)))
            elif isinstance(event, yaml.ScalarEvent) and (event.style or event.value not in _NOTHING):
                node = node._replace(value=event.value, is_quoted=bool(event.style))
            if event.anchor:
                self._anchors[event.anchor] = node
            yield node

    def _count_nodes(self, node: Node, depth: int, blamed: Node) -> None:
        """Counts a node and all that it holds, so that an alias counts as if it were written out."""
        self._count += 1
        check_size(blamed, self._count, depth)
        if isinstance(node.value, list | dict):
            for inner in node.value.values() if isinstance(node.value, dict) else node.value:
                self._count_nodes(inner, depth + 1, blamed)


def _pair_up(nodes: list[Node], in_braces: bool) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    own: dict[str, Node] = {}
    for key, value in zip(nodes[::2], nodes[1::2], strict=True):
        last = next(reversed(own), "")
        before = own[last].value if in_braces and own and not own[last].is_quoted else None
        if value.value is None and isinstance(before, str) and before.count("(") > before.count(")"):
            # Inside braces, YAML cuts `min(n, 5)` at the comma and takes the rest for a key.
            own[last] = own[last]._replace(value=f"{before}, {key.text()}")
        elif key.value == "<<":
            for other in reversed(value.items()):
                merged |= other.mapping()
        elif key.text() in own:
            raise key.error(f"'{key.value}' is given twice; keep one")
        else:
            own[key.text()] = value._replace(line=key.line)
    return merged | own
