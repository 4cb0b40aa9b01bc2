"""Limits, and how people write and read them."""

import re
from typing import NamedTuple

KIB = 1 << 10
MIB = 1 << 20
GIB = 1 << 30

LONGEST_TIME_S = 24 * 3600
LARGEST_SIZE = 1024 * GIB


class Limits(NamedTuple):
    time_s: float = 2.0
    memory_bytes: int = 256 * MIB
    output_bytes: int = 64 * MIB

    @property
    def wall_s(self) -> float:
        """The guard that stops a program which waits instead of computing."""
        return 2 * self.time_s + 1


class Allowance(NamedTuple):
    """What a problem grants one language on top of its limits."""

    time_factor: float = 1.0
    extra_memory_bytes: int = 0
    memory_factor: float = 1.0


def _split_quantity(text: str) -> tuple[float, str]:
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*([a-z]*)\s*", text.lower(), re.ASCII)
    return (float(match[1]), match[2]) if match else (0.0, "?")


def parse_time(text: str, bare_unit: str = "s") -> float:
    """Seconds from `2s`, `500ms` or `1.5`. Raises ValueError."""
    number, unit = _split_quantity(text)
    per_second = {"ms": 1000, "s": 1, "sec": 1, "second": 1, "seconds": 1}.get(unit or bare_unit)
    if per_second is None or not 0 < number / per_second <= LONGEST_TIME_S:
        raise ValueError(f"'{text}' is not a time above 0 and up to a day; write it as 2s or 500ms")
    return number / per_second


def parse_size(text: str, bare_unit: str = "m", *, may_be_zero: bool = False) -> int:
    """Bytes from `64MiB`, `64 MB`, `1G` or `64`; every unit is binary. Raises ValueError."""
    number, unit = _split_quantity(text)
    scales = {"k": KIB, "m": MIB, "g": GIB}
    units = {"b": 1} | {key + end: scale for key, scale in scales.items() for end in ("", "b", "ib")}
    size = number * units.get(unit or bare_unit, float("nan"))
    if not (0 if may_be_zero else 1) <= size <= LARGEST_SIZE:
        raise ValueError(f"'{text}' is not a size above 0 and up to 1024GiB; write it as 256MiB or 1G")
    return int(size)


def format_time(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.2f}".rstrip("0").rstrip(".") + " s"


def format_size(size: int) -> str:
    for scale, unit in ((GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")):
        if size >= scale:
            return f"{size / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size} B"
