"""Reads `input` in a problem's spec."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from judge.files.yaml_nodes import Node
from judge.inputs.description import Description
from judge.inputs.expression_parser import KEYWORDS, NUMBER, TEXT, Type, parse_condition, parse_number
from judge.inputs.expressions import Expression, combine
from judge.inputs.items import Choice, Graph, Line, Range, Repeat, Require, Table, Word, names_defined
from judge.inputs.styles import parse_style
from judge.model.description import InputDescription
from judge.model.errors import suggestion

if TYPE_CHECKING:
    from judge.inputs.items import Item, Kind

MOST_ITEMS = 1000
MOST_DECIMALS = 18

_ITEMS = ("line", "array", "string", "permutation", "grid", "tree", "graph", "repeat", "require")
_GRAPH_FLAGS = ("directed", "connected", "acyclic", "loops", "multi_edges")
_ALPHABETS = ("0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
_ONE = Expression("constant", 1)


def read_description(node: Node) -> InputDescription:
    return Description(_SpecReader().block(node), f"{node.file}:{node.line}")


class _SpecReader:
    def __init__(self) -> None:
        self._types: dict[str, Type] = {}
        self._reusable: set[str] = set()
        self._item_count = 0
        self._depth = 0
        self._input_has_ended = False

    def block(self, node: Node) -> tuple[Item, ...]:
        items = tuple(self._item(member) for member in node.items())
        if all(isinstance(item, Require) for item in items):
            raise node.error("expected a list of items, such as '- line: {n: 1..10}'")
        return items

    def _item(self, node: Node) -> Item:
        self._item_count += 1
        if self._item_count > MOST_ITEMS:
            raise node.error(f"more than {MOST_ITEMS} items, which is the limit")
        entries = _entries(node, _ITEMS)
        if len(entries) != 1:
            raise node.error(
                f"each item starts with '- ' and has one of these, filled in: {', '.join(_ITEMS)}"
            )
        [(key, body)] = entries.items()
        if key == "require":
            condition = body.parse(lambda text: parse_condition(text, self._types))
            if not condition.names and not condition.value:
                raise body.error("this requirement never holds")
            return Require(condition, " ".join(body.text().split()))
        if self._input_has_ended:
            raise node.error("nothing can follow a repeat with a range of times: it reads to the end")
        item: Item = getattr(self, f"_{key}")(body)
        return item

    def _line(self, node: Node) -> Line:
        fields = {}
        for name, value in _entries(node).items():
            if value.value is None:
                hint = "Put a space after the colon." if ":" in name else "Write it as in 'n: 1..10'."
                raise value.error(f"{name!r} has no range. {hint}")
            fields[name] = self._kind(value)
            self._define(value._replace(value=name), fields[name], many=False)
        if not fields:
            raise node.error("a line needs at least one value, as in '{n: 1..10}'")
        return Line(fields)

    def _string(self, node: Node) -> Line:
        keys = _entries(node, ("name",), needed=("length", "chars"))
        word = Word(_chars(keys["chars"]), self._lengths(keys["length"]))
        return Line({self._define(keys.get("name"), word, many=False) or "?": word})

    def _array(self, node: Node) -> Table:
        keys = _entries(node, ("name", "distinct", "sorted"), needed=("length", "values"))
        length, kind = self._count(keys["length"]), self._kind(keys["values"])
        name = self._define(keys.get("name"), kind)
        return Table(name, _ONE, length, kind, " ", _flag(keys, "distinct"), _flag(keys, "sorted"))

    def _permutation(self, node: Node) -> Table:
        keys = _entries(node, ("name", "first"), needed=("length",))
        length, first = self._count(keys["length"]), _first(keys)
        kind = Range(Expression("constant", first), length if first else combine("-", length, _ONE))
        return Table(self._define(keys.get("name"), kind), _ONE, length, kind, distinct=True)

    def _grid(self, node: Node) -> Table:
        keys = _entries(node, ("name", "chars", "values", "distinct", "draw"), needed=("rows", "columns"))
        if ("chars" in keys) == ("values" in keys):
            raise node.error("a grid needs either 'chars' or 'values'")
        rows, columns = self._count(keys["rows"]), self._count(keys["columns"])
        kind = Choice(tuple(_chars(keys["chars"]))) if "chars" in keys else self._kind(keys["values"])
        draw = _drawing(keys["draw"], kind) if "draw" in keys else None
        name = self._define(keys.get("name"), kind)
        return Table(name, rows, columns, kind, " " * ("values" in keys), _flag(keys, "distinct"), draw=draw)

    def _tree(self, node: Node) -> Graph:
        keys = _entries(node, ("name", "weights", "first"), needed=("nodes",))
        nodes = self._count(keys["nodes"], least=1)
        return self._edges(keys, nodes, combine("-", nodes, _ONE))._replace(connected=True, acyclic=True)

    def _graph(self, node: Node) -> Graph:
        keys = _entries(node, ("name", "weights", "first", *_GRAPH_FLAGS), needed=("nodes", "edges"))
        graph = self._edges(keys, self._count(keys["nodes"]), self._count(keys["edges"]))
        if graph.acyclic and (graph.loops or (graph.multi_edges and not graph.directed)):
            raise node.error(f"an acyclic graph cannot have {'loops' if graph.loops else 'multi_edges'}")
        return graph

    def _edges(self, keys: dict[str, Node], nodes: Expression, edges: Expression) -> Graph:
        weights = self._kind(keys["weights"]) if "weights" in keys else None
        if weights is None and "name" in keys:
            raise keys["name"].error("'name' names the weights, and there are none")
        name = self._define(keys.get("name"), weights) if weights else ""
        return Graph(name, nodes, edges, weights, _first(keys), *(_flag(keys, key) for key in _GRAPH_FLAGS))

    def _repeat(self, node: Node) -> Repeat:
        keys = _entries(node, (), needed=("times", "each"))
        times = self._lengths(keys["times"])
        self._depth += 1
        each = self.block(keys["each"])
        self._depth -= 1
        names = tuple(dict.fromkeys(name for item in each for name in names_defined(item) if name != "?"))
        self._types |= {name: (self._types[name][0], True) for name in names}
        self._reusable.update(names)
        repeat = Repeat(times, each, names)
        if repeat.open_ended and self._depth:
            raise keys["times"].error("a range of times reads to the end, so it cannot be inside a repeat")
        self._input_has_ended = repeat.open_ended
        return repeat

    def _define(self, node: Node | None, kind: Kind, many: bool = True) -> str:
        if node is None:
            return ""
        name = node.text()
        if not name.isidentifier() or name in KEYWORDS:
            raise node.error(f"{name!r} cannot be a name; use letters, digits and '_'")
        if name in self._types and name not in self._reusable:
            raise node.error(f"'{name}' is already defined; choose another name")
        self._reusable.discard(name)
        self._types[name] = (NUMBER if _is_numeric(kind) else TEXT, many)
        return name

    def _kind(self, node: Node) -> Kind:
        if isinstance(node.value, list):
            raise node.error("expected a range such as '1..10', or '{one_of: [A, B]}', found a list")
        if not isinstance(node.value, dict):
            text = node.text()
            if "..." not in text and any(re.fullmatch(r"\s*-?\d*\.\d+\s*", end) for end in text.split("..")):
                raise node.error(f"a plain range holds whole numbers; for reals write {{real: {text[:60]}}}")
            return self._range(node)
        keys = _entries(node, ("real", "decimals", "chars", "length", "one_of"))
        if keys.keys() in ({"real"}, {"real", "decimals"}):
            return self._range(
                keys["real"], keys["decimals"].integer(1, MOST_DECIMALS) if len(keys) > 1 else 6
            )
        if keys.keys() == {"one_of"}:
            return _choice(keys["one_of"])
        if keys.keys() == {"chars"}:
            return Word(_chars(keys["chars"]), Range(_ONE, _ONE))
        if keys.keys() == {"chars", "length"}:
            # An empty word between two spaces could not be told from a stray space.
            length = self._lengths(keys["length"], least=1)
            return Word(_chars(keys["chars"]), length._replace(low=combine("greatest", length.low, _ONE)))
        raise node.error("expected 'real' with 'decimals', or 'chars' with 'length', or 'one_of'")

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

    def _lengths(self, node: Node, least: int = 0) -> Range:
        limits = self._range(node)
        _check_count(node, limits.low, 0)
        _check_count(node, limits.high, least)
        return limits

    def _count(self, node: Node, least: int = 0) -> Expression:
        if ".." in node.text():
            raise node.error("expected one number or name, found a range; give the range on an earlier line")
        return _check_count(node, self._number(node, node.text()), least)

    def _number(self, node: Node, text: str) -> Expression:
        return node.parse(lambda _: parse_number(text, self._types))


def _entries(
    node: Node, known: Collection[str] | None = None, needed: Collection[str] = ()
) -> dict[str, Node]:
    keys = node.mapping(None if known is None else (*needed, *known))
    for key in needed:
        if key not in keys:
            hint = " Put the characters in quotes." if key in node.mapping() and key == "chars" else ""
            raise node.error(f"'{key}' is missing.{hint}")
    return keys


def _check_count(node: Node, count: Expression, least: int) -> Expression:
    if not count.names and not (count.value >= least and count.value == int(count.value)):
        raise node.error(f"expected a whole number of at least {least}, found {count.value}")
    return count


def _flag(keys: dict[str, Node], key: str) -> bool:
    return key in keys and keys[key].flag()


def _first(keys: dict[str, Node]) -> int:
    return keys["first"].integer(0, 1) if "first" in keys else 1


def _is_numeric(kind: Kind) -> bool:
    return isinstance(kind, Range) or (isinstance(kind, Choice) and isinstance(kind.options[0], int))


def _is_integer(text: str) -> bool:
    return len(text) < 100 and text.removeprefix("-").isdecimal() and str(int(text)) == text


def _visible(node: Node) -> str:
    text = node.text()
    if not (text and text.isascii() and text.isprintable()) or " " in text:
        raise node.error(f"expected ASCII letters, digits or punctuation with no space, found {text[:60]!r}")
    return text


def _chars(node: Node) -> str:
    """`a-z` is a range; any other `-` stands for itself."""
    text, chars, index = _visible(node), "", 0
    while index < len(text):
        first, dash, last = tuple(text[index : index + 3].ljust(3))
        alphabet = next((each for each in _ALPHABETS if dash == "-" and first in each and last in each), "")
        if alphabet and first > last:
            raise node.error(f"the range '{first}-{last}' is empty")
        chars += alphabet[alphabet.index(first) : alphabet.index(last) + 1] if alphabet else first
        index += 3 if alphabet else 1
    return "".join(dict.fromkeys(chars))


def _choice(node: Node) -> Choice:
    words = tuple(dict.fromkeys(map(_visible, node.items())))
    if not words:
        raise node.error("'one_of' needs at least one word")
    return Choice(tuple(map(int, words)) if all(map(_is_integer, words)) else words)


def _drawing(node: Node, kind: Kind) -> dict[str, tuple[str, str]]:
    if isinstance(node.value, str):
        node.choice(("numbers",))
        if not _is_numeric(kind):
            raise node.error("'draw: numbers' needs a grid of numbers")
        return {}
    drawing = {}
    for symbol, entry in node.mapping().items():
        _check_symbol(entry, symbol, kind)
        keys = entry.mapping(("text", "style")) if isinstance(entry.value, dict) else {"text": entry}
        text = keys["text"].text() if "text" in keys else f"{symbol} "
        if not all(char.isprintable() or char == "\N{IDEOGRAPHIC SPACE}" for char in text) or len(text) > 40:
            raise entry.error("a cell is drawn with at most 40 characters, all printable")
        drawing[symbol] = (text, keys["style"].parse(parse_style) if "style" in keys else "")
    return drawing


def _check_symbol(node: Node, symbol: str, kind: Kind) -> None:
    if isinstance(kind, Choice) and symbol not in (known := list(map(str, kind.options))):
        raise node.error(f"{symbol!r} is never in this grid. {suggestion(symbol, known)}")
    if isinstance(kind, Range) and not (
        _is_integer(symbol)
        and (kind.low.names or kind.low.value <= int(symbol))
        and (kind.high.names or int(symbol) <= kind.high.value)
    ):
        raise node.error(f"{symbol!r} is not a whole number in the range of this grid")
