"""YAML as a tree of nodes that know their file and line, so that every complaint can name them."""

from collections.abc import Callable, Collection
from fractions import Fraction
from typing import NamedTuple, TypeVar

from judge.files.names import fold
from judge.model.errors import JudgeError, suggestion

DEEPEST_NESTING = 50
MOST_NODES = 1_000_000

T = TypeVar("T")
Default = TypeVar("Default")
Word = TypeVar("Word", bound=str)


class Node(NamedTuple):
    """Scalars stay text until they are asked for as something, so `no`, `010` and `1e-6` hold no surprise."""

    file: str
    line: int
    value: "str | list[Node] | dict[str, Node] | None"
    is_quoted: bool = False

    def error(self, message: str) -> JudgeError:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return JudgeError(f"{place}: {message}")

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
        spellings = {fold(name): name for name in known}
        for key, node in self.mapping().items():
            name = spellings.get(fold(key))
            if name is None:
                hint = "Put a space after the colon." if ":" in key else suggestion(key, known)
                raise node.error(f"unknown key '{key}'. {hint}")
            if name in entries:
                raise node.error(f"'{name}' is given twice; keep one")
            entries[name] = node
        return Keys({name: node for name, node in entries.items() if node.value is not None})

    def any_keys(self) -> "Keys":
        """Returns the keys that have a value, in small letters, without asking whether they are known."""
        return Keys({key.lower(): node for key, node in self.record().items()})

    def record(self, *required: str) -> "Keys":
        """Returns the keys that have a value, as they are spelt. Those that are named must be there."""
        keys = Keys({key: node for key, node in self.mapping().items() if node.value is not None})
        for name in required:
            if name not in keys:
                raise self.error(f"'{name}' is missing")
        return keys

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


def check_size(node: Node, nodes: int, depth: int) -> None:
    """A parser calls this with the count of nodes so far, and the depth that it has reached."""
    if depth > DEEPEST_NESTING:
        raise node.error(f"nested more than {DEEPEST_NESTING} deep, which is the limit")
    if nodes > MOST_NODES:
        raise node.error(f"more than {MOST_NODES:,} values, which is the limit")
