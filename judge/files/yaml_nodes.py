"""YAML as a tree of nodes that know their file and line, so that every complaint can name them."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeVar

import yaml

from judge.model.errors import JudgeError, suggestion
from judge.model.limits import MIB, format_size

LARGEST_DOCUMENT = 8 * MIB
DEEPEST_NESTING = 50
MOST_NODES = 1_000_000

T = TypeVar("T")
Default = TypeVar("Default")
Word = TypeVar("Word", bound=str)
_USUAL_CAUSES = {
    b"\t": "indent with spaces, not tabs",
    b"```": "remove the ``` lines",
    "\u00a0".encode(): "replace the no-break space with a plain one",
    "：".encode(): "replace the full-width colon with ': '",
}


class Node(NamedTuple):
    """Scalars stay text until they are asked for as something, so `no`, `010` and `1e-6` hold no surprise."""

    file: str
    line: int
    value: "str | list[Node] | dict[str, Node] | None"
    is_quoted: bool = False

    def error(self, message: str) -> JudgeError:
        return JudgeError(f"{self.file}:{self.line}: {message}")

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._expected("a single value")
        return self.value

    def parse(self, parser: Callable[[str], T]) -> T:
        """Applies a parser that raises ValueError with words fit for the user."""
        try:
            return parser(self.text())
        except ValueError as error:
            raise self.error(str(error)) from None

    def integer(self, low: int = 0, high: int = 10**9) -> int:
        text = self.text().strip()
        if not (text.removeprefix("-").isdecimal() and len(text) < 30 and low <= int(text) <= high):
            raise self._expected(f"a whole number from {low} to {high}")
        return int(text)

    def number(self, low: float = 0, high: float = 1e18) -> float:
        try:
            number = float(self.text())
        except ValueError:
            number = float("nan")
        if not low <= number <= high:
            raise self._expected(f"a number from {low:g} to {high:g}")
        return number

    def fraction(self, low: float = 0) -> Fraction:
        return Fraction(str(self.number(low)))

    def flag(self) -> bool:
        return self.choice(("true", "false", "yes", "no", "on", "off")) in ("true", "yes", "on")

    def choice(self, known: Collection[Word]) -> Word:
        """Returns one of the known words, in any letter case."""
        for word in known:
            if word.lower() == self.text().strip().lower():
                return word
        raise self.error(f"unknown value '{self.text()}'. {suggestion(self.text(), known)}")

    def items(self) -> "list[Node]":
        """Anything but a list stands for a list of one, and nothing for an empty list."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value is None else [self]

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def mapping(self, known: Collection[str] | None = None) -> "Keys":
        """With `known`, keys match in any letter case, other keys are errors and empty ones are dropped."""
        if not isinstance(self.value, dict | None):
            raise self._expected("keys and values, as in 'key: value'")
        if known is None:
            return Keys(self.value or {})
        entries: dict[str, Node] = {}
        spellings = {_fold(name): name for name in known}
        for key, node in self.mapping().items():
            name = spellings.get(_fold(key))
            if name is None:
                hint = "Put a space after the colon." if ":" in key else suggestion(key, known)
                raise node.error(f"unknown key '{key}'. {hint}")
            if name in entries:
                raise node.error(f"'{name}' is given twice; keep one")
            entries[name] = node
        return Keys({name: node for name, node in entries.items() if node.value is not None})

    def any_keys(self) -> "Keys":
        """Returns the keys that have a value, in small letters, without asking whether they are known."""
        return Keys({key.lower(): node for key, node in self.mapping().items() if node.value is not None})

    def long_form(self, main: str, *others: str) -> "Keys":
        """Reads a mapping for which a single value, that of its `main` key, may stand."""
        keys = Keys({main: self}) if isinstance(self.value, str) else self.mapping((main, *others))
        if main not in keys:
            raise self.error(f"name the '{main}'")
        return keys

    def _expected(self, what: str) -> JudgeError:
        kinds = {list: "a list", dict: "keys and values", type(None): "nothing"}
        found = f"'{self.value[:60]}'" if isinstance(self.value, str) else kinds[type(self.value)]
        return self.error(f"expected {what}, found {found}")


class Keys(dict[str, Node]):
    """An absent key gives an empty node, which reads as an empty list or mapping."""

    def __missing__(self, name: str) -> Node:
        return Node("", 1, None)

    def read(self, name: str, reader: Callable[[Node], T], default: Default) -> T | Default:
        return reader(self[name]) if name in self else default

    def parse(self, name: str, parser: Callable[[str], T], default: Default) -> T | Default:
        return self.read(name, lambda node: node.parse(parser), default)

    def choice(self, name: str, known: Collection[Word], default: Word) -> Word:
        return self.read(name, lambda node: node.choice(known), default)

    def text(self, name: str, default: str = "") -> str:
        return self.read(name, Node.text, default)


def _fold(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_yaml(path: Path) -> Node:
    with path.open("rb") as file:
        data = file.read(LARGEST_DOCUMENT + 1)
    if len(data) > LARGEST_DOCUMENT:
        raise JudgeError(f"{path}: larger than {format_size(LARGEST_DOCUMENT)}, the limit for a YAML file")
    return parse_yaml(data, str(path))


def parse_yaml(data: bytes, file: str) -> Node:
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
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._count = 0
        self._deepest = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield from self._until_end(0)

    def _until_end(self, depth: int) -> Iterator[Node]:
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent):
                return
            node = Node(self._file, event.start_mark.line + 1 if event.start_mark else 1, None)
            count_before, deepest_before = self._count, self._deepest
            self._deepest = depth
            self._grow(node, 1, depth)
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in self._anchors:
                    raise node.error(f"'*{event.anchor}' names no anchor; put a pattern in quotes")
                node, size, height = self._anchors[event.anchor]
                self._grow(node, size, depth + height)
            else:
                if isinstance(event, yaml.SequenceStartEvent):
                    node = node._replace(value=list(self._until_end(depth + 1)))
                elif isinstance(event, yaml.MappingStartEvent):
                    node = node._replace(
                        value=_pair_up(list(self._until_end(depth + 1)), bool(event.flow_style))
                    )
                elif isinstance(event, yaml.ScalarEvent) and (event.style or event.value not in _NOTHING):
                    node = node._replace(value=event.value, is_quoted=bool(event.style))
                if event.anchor:
                    self._anchors[event.anchor] = (node, self._count - count_before, self._deepest - depth)
            self._deepest = max(self._deepest, deepest_before)
            yield node

    def _grow(self, node: Node, nodes: int, depth: int) -> None:
        self._count += nodes
        self._deepest = max(self._deepest, depth)
        if depth > DEEPEST_NESTING:
            raise node.error(f"nested more than {DEEPEST_NESTING} deep, which is the limit")
        if self._count > MOST_NODES:
            raise node.error(f"more than {MOST_NODES:,} values, which is the limit")


_NOTHING = ("", "~", "null", "Null", "NULL")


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
