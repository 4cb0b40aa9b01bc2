"""Cases and outputs as streams, which may be far larger than memory should hold.

Exported packages carry this module, so it keeps to the standard library of Python 3.9.
"""

from __future__ import annotations

import ctypes
import os
import re
import stat
import sys
from codecs import utf_8_decode
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

CHUNK_BYTES = 1 << 16
_CLOSE_ON_EXEC = 1


def scratch_file(data: bytes = b"") -> BinaryIO:
    """The file has no name, so nothing is left behind and no path leads a program to the cases."""
    if hasattr(os, "memfd_create"):
        file: BinaryIO = open(os.memfd_create("judge"), "r+b", buffering=0)  # noqa: SIM115
    elif sys.platform == "linux":
        # Conda's Pythons lack that call.
        # A sandboxed program can reopen no other kind of nameless file, as /dev/stdin does.
        descriptor = ctypes.CDLL(None).memfd_create(b"judge", _CLOSE_ON_EXEC)
        if descriptor < 0:
            raise OSError("cannot make a file in memory")
        file = open(descriptor, "r+b", buffering=0)  # noqa: SIM115
    else:
        import tempfile  # Only macOS needs it, and it takes some milliseconds.

        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    if data:
        file.write(data)
        file.seek(0)
    return file


def chunks(file: BinaryIO, start: int = 0) -> Iterator[bytes]:
    """Leaves the file's own position alone, so several readers can share it."""
    while chunk := os.pread(file.fileno(), CHUNK_BYTES, start):
        yield chunk
        start += len(chunk)


def read_at(file: BinaryIO, start: int, size: int) -> bytes:
    return os.pread(file.fileno(), size, start)


def read_all(file: BinaryIO) -> bytes:
    return b"".join(chunks(file))


def copy_of(file: BinaryIO) -> BinaryIO:
    copy = scratch_file()
    copy.writelines(chunks(file))
    copy.seek(0)
    return copy


def size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def save(file: BinaryIO, path: Path) -> None:
    with path.open("wb") as copy:
        copy.writelines(chunks(file))


def open_written(folder: Path, name: str) -> BinaryIO | None:
    """Opens a regular file that a program left in its working folder. A link could lead to the answer."""
    path = folder / name
    try:
        if os.path.realpath(path) != str(path) or not stat.S_ISREG(path.lstat().st_mode):
            return None
        return path.open("rb", buffering=0)
    except OSError:
        return None


def excerpt_text(data: bytes, cut_at_start: bool = False, cut_at_end: bool = False) -> str:
    """Decodes a part of a text, leaving out a character that a cut went through."""
    if cut_at_start:
        data = re.sub(rb"^[\x80-\xbf]{1,3}", b"", data)
    return utf_8_decode(data, "replace", not cut_at_end)[0]
