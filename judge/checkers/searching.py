"""The checkers that look for a text or a pattern anywhere in an output."""

import re
from math import prod

import regex

from judge.files.cleaning import as_text

_LONGEST_SEARCH_S = 3
_MOST_REPEATS = 10**6
_LONGEST_QUOTE = 300


def compile_pattern(text: str) -> "regex.Pattern[str]":
    """Raises ValueError with words fit for the user."""
    # Compiling writes each repeat out, and no timeout covers it. Only repeats of groups can multiply.
    counts = [int(count) for count in re.findall(r"(?<!\))\{(\d+)", text)]
    counts_of_groups = [max(int(count), 1) for count in re.findall(r"\)\s*\{(\d+)", text)]
    if max([1, *counts]) * prod(counts_of_groups) > _MOST_REPEATS:
        raise ValueError(f"the pattern's counts multiply to over {_MOST_REPEATS:,}, which is the limit")
    try:
        return regex.compile(text.rstrip("\n"), regex.MULTILINE)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"bad pattern: {error}") from None


def search(name: str, answer: bytes, output: bytes) -> str | None:
    """Says what the output lacks, if anything. Raises ValueError for a pattern that is bad or too slow."""
    wanted, text = as_text(answer), as_text(output)
    quote = wanted.strip()[:_LONGEST_QUOTE]
    if not quote:  # An empty answer would be found in any output.
        return "expected no output" if text.strip() else None
    if name == "contains":
        return None if wanted.strip() in text else f"does not contain '{quote}'"
    try:
        found = compile_pattern(wanted).search(text, timeout=_LONGEST_SEARCH_S)
    except (TimeoutError, MemoryError):
        raise ValueError(f"the pattern '{quote}' is too slow on this output; make it simpler") from None
    return None if found else f"does not match the pattern '{quote}'"
