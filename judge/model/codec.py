"""Typed results as plain JSON data, and back.

Both directions follow the fields of the named tuples themselves, so a new field needs no code here.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from fractions import Fraction
from functools import cache, partial
from math import isfinite
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")


def encode(value: Any, *, sparse: bool = False, exact: bool = False) -> Any:
    """`sparse` leaves out fields that have their default. `exact` writes fractions as text, such as `1/3`."""
    if isinstance(value, Enum):
        return value.value if isinstance(value, str) else value.name.lower()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return int(value)
        return str(value) if exact else float(value)
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "_asdict"):
        defaults = value._field_defaults if sparse else {}
        value = value._asdict()
        for name, default in defaults.items():
            if value[name] == default:
                del value[name]
    if isinstance(value, Mapping):
        return {name: encode(item, sparse=sparse, exact=exact) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value)
    return [encode(item, sparse=sparse, exact=exact) for item in value]


def decode(kind: type[T], data: Any) -> T:
    """A missing field takes its default, and an unknown key is passed over. Data of another shape raises."""
    value: T = _decoder(kind)(data)  # type: ignore[arg-type]
    return value


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    """Types are inspected only once, since a batch has a hundred thousand cases."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (present,) = [_decoder(part) for part in parts if part is not NoneType]
        return lambda data: None if data is None else present(data)
    if origin is Literal:
        return {word: word for word in parts}.__getitem__
    if origin is dict:
        item = _decoder(parts[1])
        return lambda data: {name: item(each) for name, each in data.items()}
    if origin is tuple and ... in parts:
        item = _decoder(parts[0])
        return lambda data: tuple(map(item, _checked(list, data)))
    if origin is tuple:
        return lambda data: tuple(_decoder(part)(each) for part, each in zip(parts, data, strict=True))
    if hasattr(kind, "_fields"):
        fields = {name: _decoder(hint) for name, hint in get_type_hints(kind).items()}
        return lambda data: kind(**{name: fields[name](data[name]) for name in data if name in fields})
    if kind in (str, int, bool):
        return partial(_checked, kind)
    return {float: _number, Fraction: _fraction}.get(kind, kind)


def _checked(kind: type[T], data: object) -> T:
    if not isinstance(data, kind):
        raise TypeError(f"expected {kind.__name__}")
    return data


def _number(data: float) -> float:
    if not isfinite(data):
        raise ValueError("expected a finite number")
    return float(data)


def _fraction(data: str | float) -> Fraction:
    if isinstance(data, str):
        numerator, denominator = data.split("/")
        return Fraction(int(numerator), int(denominator))
    return Fraction(data).limit_denominator(10**9)
