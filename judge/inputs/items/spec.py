"""Reads `input` in a problem's spec. Each item reads its own keys, with the methods here."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module

from judge.files.yaml_nodes import Node
from judge.inputs.items.numbers import Range
from judge.inputs.items.patterns import Pattern
from judge.inputs.items.words import Choice, Word
from judge.inputs.language.base import Item, Kind, names_of
from judge.inputs.language.expression_parser import (
    CONDITION,
    GRAPH,
    KEYWORDS,
    NUMBER,
    TEXT,
    Type,
    parse_expression,
)
from judge.inputs.language.expressions import ONE, Expression, combine, constant
from judge.model.description import Tile
from judge.model.errors import suggestion

MOST_ITEMS = 1000
MOST_DECIMALS = 18
_INDICES = Type(NUMBER, is_list=True)
"""After an array, and to the end of its block, its index stands for the list 1, 2, 3 and so on."""


class SpecReader:
    def __init__(self, classes: Mapping[str, str]) -> None:
        self.drawings: dict[Item, dict[str, Tile]] = {}
        self.styles: list[Node] = []
        self._classes = classes
        self._types: dict[str, Type] = {}
        self._reusable: set[str] = set()
        self._nouns: list[str] = []
        self._item_count = 0
        self._depth = 0
        self._input_has_ended = False

    def block(self, node: Node) -> tuple[Item, ...]:
        self._depth += 1
        items = tuple(map(self._item, node.items()))
        self._depth -= 1
        for item in items if self._depth else ():
            if self._types.get(item.index) is _INDICES:
                del self._types[item.index]
        if all(item.condition for item in items):
            raise node.error("expected a list of items, such as '- line: {n: 1..10}'")
        return items

    def _item(self, node: Node) -> Item:
        self._item_count += 1
        if self._item_count > MOST_ITEMS:
            raise node.error(f"more than {MOST_ITEMS} items, which is the limit")
        entries = node.mapping(self._classes)
        if len(entries) != 1:
            known = ", ".join(self._classes)
            raise node.error(f"each item starts with '- ' and has one of these, filled in: {known}")
        [(key, body)] = entries.items()
        had_ended = self._input_has_ended
        module, name = self._classes[key].split(".")
        item: Item = getattr(import_module(f"judge.inputs.items.{module}"), name)(body, self)
        if had_ended and not item.condition:
            raise node.error("nothing can follow a repeat with a range of times: it reads to the end")
        return item

    def read_to_end(self, node: Node) -> None:
        if self._depth > 1:
            raise node.error("a range of times reads to the end, so inside another item it needs 'until'")
        self._input_has_ended = True

    def keys(self, node: Node, needed: Collection[str], optional: Collection[str] = ()) -> dict[str, Node]:
        keys = node.mapping((*needed, *optional))
        for key in needed:
            if key == "chars" and key not in keys and key in node.mapping():
                raise node.error("'chars' is missing. Put the characters in quotes.")
            if key not in keys:
                raise node.error(f"'{key}' is missing.")
        return keys

    def flag(self, keys: dict[str, Node], key: str) -> bool:
        return key in keys and keys[key].flag()

    def first(self, keys: dict[str, Node]) -> int:
        return keys["first"].integer(0, 1) if "first" in keys else 1

    def label(self, keys: dict[str, Node], kind: Kind, noun: str, is_list: bool = True) -> str:
        """Defines the item's name. One that has none is known by its kind."""
        if "name" in keys:
            return self.define(keys["name"], kind, is_list)
        return self.unnamed(noun)

    def unnamed(self, noun: str) -> str:
        self._nouns.append(noun)
        number = self._nouns.count(noun)
        return {1: f"the {noun}", 2: f"the second {noun}"}.get(number, f"{noun} number {number}")

    @contextmanager
    def index(self, keys: dict[str, Node], stays_as_list: bool = False) -> Iterator[str]:
        """Defines the name of the index, if there is one, as one number for as long as the `with` lasts."""
        name = self.define(keys["index"], Range(ONE, ONE), is_list=False) if "index" in keys else ""
        yield name
        self._types.pop(name, None)
        if name and stays_as_list:
            self._types[name] = _INDICES
            self._reusable.add(name)

    def paths(self) -> str:
        """Defines the label under which `reaches` finds a graph."""
        label = self.unnamed("graph")
        self._types[label] = Type(GRAPH, is_list=False)
        return label

    def alternatives(self, node: Node) -> tuple[list[tuple[Item, ...]], tuple[str, ...]]:
        """Reads blocks of which only one occurs. It also returns the names that are lists afterwards."""
        if len(node.items()) < 2:
            raise node.error("expected a list of at least two forms")
        types, reusable = self._types, self._reusable
        blocks = []
        found: dict[str, list[Type]] = {}
        for entry in node.items():
            self._types, self._reusable = dict(types), set(reusable)
            blocks.append(self.block(entry))
            for name in names_of(blocks[-1]):
                found.setdefault(name, []).append(self._types[name])
                if found[name][0].kind != self._types[name].kind:
                    raise entry.error(f"'{name}' is a number in one form and text in another; rename one")
        self._types, self._reusable = types, reusable - found.keys()
        for name, each in found.items():
            types[name] = Type(each[0].kind, len(each) < len(blocks) or any(one.is_list for one in each))
        return blocks, tuple(name for name in found if types[name].is_list)

    def define(self, node: Node, kind: Kind, is_list: bool = True) -> str:
        name = node.text()
        if not name.isidentifier() or name in KEYWORDS:
            raise node.error(f"{name!r} cannot be a name; use letters, digits and '_'")
        if name in self._types and name not in self._reusable:
            raise node.error(f"'{name}' is already defined; choose another name")
        self._reusable.discard(name)
        self._types[name] = Type(NUMBER if kind.is_number else TEXT, is_list)
        return name

    def turn_into_lists(self, names: Collection[str]) -> None:
        """The names of a finished repeat stand for lists, and may be defined anew."""
        self._types |= {name: self._types[name]._replace(is_list=True) for name in names}
        self._reusable.update(names)

    def kind(self, node: Node) -> Kind:
        if isinstance(node.value, list):
            raise node.error("expected a range such as '1..10', or '{one_of: [A, B]}', found a list")
        if not isinstance(node.value, dict):
            text = node.text()
            if "..." not in text and any(re.fullmatch(r"\s*-?\d*\.\d+\s*", end) for end in text.split("..")):
                raise node.error(f"a plain range holds whole numbers; for reals write {{real: {text[:60]}}}")
            return self._range(node)
        keys = node.mapping(("real", "decimals", "chars", "length", "one_of", "pattern"))
        if keys.keys() == {"pattern"}:
            self.visible(keys["pattern"])
            return keys["pattern"].parse(Pattern)
        if keys.keys() - {"decimals"} == {"real"}:
            decimals = keys.read("decimals", lambda node: node.integer(1, MOST_DECIMALS), 6)
            return self._range(keys["real"], decimals)
        if keys.keys() == {"one_of"}:
            return self._choice(keys["one_of"])
        if keys.keys() == {"chars"}:
            return Word(self.chars(keys["chars"]), Range(ONE, ONE))
        if keys.keys() == {"chars", "length"}:
            # An empty word between two spaces could not be told from a stray space.
            low, high = self.lengths(keys["length"], least=1).limits
            low = combine("greatest", low, 1) if low.names else constant(max(low.value, 1))
            return Word(self.chars(keys["chars"]), Range(low, high))
        raise node.error(
            "expected 'real' with 'decimals', or 'chars' with 'length', or 'one_of', or 'pattern'"
        )

    def _range(self, node: Node, decimals: int = 0) -> Range:
        ends = node.text().split("..")
        if len(ends) > 2 or not all(end.strip() for end in ends) or "..." in node.text():
            raise node.error(f"expected a range such as '1..10', found {node.text()[:60]!r}")
        limits = Range(self._number(node, ends[0]), self._number(node, ends[-1]), decimals)
        if not (limits.low.names or limits.high.names):
            low, high = limits.steps({})
            if low > high:
                hint = " Write a range as in '1..10'." if len(ends) == 1 else ""
                raise node.error(f"the range {node.text()[:60]!r} is empty.{hint}")
        return limits

    def lengths(self, node: Node, least: int = 0) -> Range:
        limits = self._range(node)
        _check_count(node, limits.low, 0)
        _check_count(node, limits.high, least)
        return limits

    def count(self, node: Node, least: int = 0) -> Expression:
        if ".." in node.text():
            raise node.error("expected one number or name, found a range; give the range on an earlier line")
        return _check_count(node, self._number(node, node.text()), least)

    def _number(self, node: Node, text: str) -> Expression:
        return node.parse(lambda _: parse_expression(text, self._types, NUMBER))

    def condition(self, node: Node) -> Expression:
        return node.parse(lambda text: parse_expression(text, self._types, CONDITION))

    def chars(self, node: Node, may_have_spaces: bool = False) -> str:
        """`a-z` is a range, and any other `-` stands for itself."""
        text, chars = self.visible(node, may_have_spaces), ""
        for piece in re.findall(r"[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z]|.", text):
            if piece[0] > piece[-1]:
                raise node.error(f"the range '{piece}' is empty")
            chars += "".join(map(chr, range(ord(piece[0]), ord(piece[-1]) + 1)))
        return "".join(dict.fromkeys(chars))

    def visible(self, node: Node, may_have_spaces: bool = False) -> str:
        text = node.text()
        if not re.fullmatch(r"[!-~]+", text.replace(" ", "")):
            raise node.error(f"expected ASCII letters, digits or punctuation, found {text[:60]!r}")
        if " " in text and not may_have_spaces:
            raise node.error(f"{text[:60]!r} has a space; for a line with spaces, use the item 'text'")
        return text

    def _choice(self, node: Node) -> Choice:
        words = tuple(dict.fromkeys(map(self.visible, node.items())))
        if not words:
            raise node.error("'one_of' needs at least one word")
        return Choice(tuple(map(int, words)) if all(map(_is_integer, words)) else words)

    def drawing(self, node: Node, kind: Kind) -> dict[str, Tile]:
        """The tiles by symbol. `draw: numbers` has none."""
        if isinstance(node.value, str):
            node.choice(("numbers",))
            if not kind.is_number:
                raise node.error("'draw: numbers' needs a grid of numbers")
            return {}
        tiles = {}
        for symbol, entry in node.mapping().items():
            _check_symbol(entry, symbol, kind)
            keys = entry.mapping(("text", "style")) if isinstance(entry.value, dict) else {"text": entry}
            text = keys["text"].text() if "text" in keys else f"{symbol} "
            if not text.replace("\N{IDEOGRAPHIC SPACE}", " ").isprintable() or len(text) > 40:
                raise entry.error("a cell is drawn with at most 40 characters, all printable")
            tiles[symbol] = Tile(text)
            if "style" in keys:
                tiles[symbol] = Tile(text, keys["style"].text().lower())
                if "link" in tiles[symbol].style.split():
                    raise entry.error("a style has colours and attributes such as 'bold', but no link")
                self.styles.append(keys["style"])
        return tiles


def _check_count(node: Node, count: Expression, least: int) -> Expression:
    if not count.names and not (count.value >= least and count.value == int(count.value)):
        raise node.error(f"expected a whole number of at least {least}, found {count.value}")
    return count


def _is_integer(text: str) -> bool:
    return re.fullmatch(r"0|-?[1-9][0-9]{0,98}", text) is not None


def _check_symbol(node: Node, symbol: str, kind: Kind) -> None:
    known = list(map(str, kind.options))
    if known and symbol not in known:
        raise node.error(f"{symbol!r} is never in this grid. {suggestion(symbol, known)}")
    if kind.is_number and not known:
        low, high = kind.limits
        if not (
            _is_integer(symbol)
            and (low.names or low.value <= int(symbol))
            and (high.names or int(symbol) <= high.value)
        ):
            raise node.error(f"{symbol!r} is not a whole number in the range of this grid")
