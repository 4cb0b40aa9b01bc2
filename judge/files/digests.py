"""Short names for content, under which the caches keep what was made from it."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from judge.files.streams import chunks

_DIGITS = 32


def digest_of(*parts: object) -> str:
    """The parts must be plain data, whose repr is the same in every process."""
    return sha256(ascii(parts).encode()).hexdigest()[:_DIGITS]


def digest_file(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return digest_stream(file)


def digest_stream(file: BinaryIO) -> str:
    """The file's own position is left alone."""
    digest = sha256()
    for chunk in chunks(file):
        digest.update(chunk)
    return digest.hexdigest()[:_DIGITS]


def digest_files(files: Mapping[str, bytes], *also: object) -> str:
    """Covers the files' names and content, and any further plain data."""
    return digest_of([(name, sha256(data).hexdigest()) for name, data in files.items()], *also)
