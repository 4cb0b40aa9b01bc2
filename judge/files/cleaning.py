"""The one rule by which the bytes of a case are cleaned, whatever its size.

Text loses its byte order mark, and every line break becomes LF: CRLF, CR CR LF and a lone CR alike.
Data with a control character anywhere in it is binary, and stays as it is.
"""

import os
import re
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from judge.files.streams import chunks, copy_of, excerpt_text, read_at, scratch_file, size_of
from judge.model.errors import JudgeError
from judge.model.limits import KIB, MIB, format_size

# Text may hold spacing, the escapes of a terminal, and the end-of-file mark of DOS.
_TEXT_BYTES = bytes([*range(9, 14), *range(26, 256)])


def is_binary(data: bytes) -> bool:
    return bool(data.translate(None, _TEXT_BYTES))


def cleaned(data: bytes, final_newline: bool = True) -> bytes:
    """Returns what a solution reads when the file of its case holds this data."""
    if is_binary(data):
        return data
    return b"".join(_clean_text([data], final_newline))


def clean_stream(file: BinaryIO, name: object, final_newline: bool) -> BinaryIO:
    """Returns a private, cleaned copy of an open case. The name is for messages."""
    refuse_utf16(read_at(file, 0, 64), name)
    if any(map(is_binary, chunks(file))):
        return copy_of(file)
    copy = scratch_file()
    copy.writelines(_clean_text(chunks(file), final_newline))
    copy.seek(0)
    return copy


def clean_copy(path: Path, final_newline: bool) -> BinaryIO:
    with path.open("rb", buffering=0) as file:
        return clean_stream(file, path, final_newline)


def read_clean(path: Path, final_newline: bool = True) -> bytes:
    data = path.read_bytes()
    refuse_utf16(data, path)
    return cleaned(data, final_newline)


def _clean_text(pieces: Iterable[bytes], final_newline: bool) -> Iterator[bytes]:
    held = 0  # CRs at the end of a piece wait, since the next piece may start with their LF.
    last = b""
    for number, piece in enumerate(pieces):
        if number == 0:
            piece = piece.removeprefix(BOM_UTF8)
        last = piece[-1:]
        text = piece.rstrip(b"\r")
        if text:
            yield _with_plain_breaks(b"\r" * held + text)
            held = 0
        held += len(piece) - len(text)
    yield b"\n" * held
    if final_newline and last not in (b"", b"\n", b"\r"):
        yield b"\n"


def _with_plain_breaks(text: bytes) -> bytes:
    if b"\r" not in text:
        return text
    if b"\r\r" in text:
        text = re.sub(rb"(?<!\r)\r++\n", b"\n", text)
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def is_clean(file: BinaryIO) -> bool:
    """Tells whether the file can be read in place, as cleaning could only add a final newline."""
    if read_at(file, 0, 3).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
        return False
    return not any(b"\r" in chunk for chunk in chunks(file))


def gains_newline(file: BinaryIO) -> bool:
    last = read_at(file, max(size_of(file) - 1, 0), 1)
    return last not in (b"", b"\n", b"\r") and not any(map(is_binary, chunks(file)))


def as_text(data: bytes, cut_at_end: bool = False) -> str:
    """Decodes a case or a statement, in order to show it."""
    return excerpt_text(cleaned(data, final_newline=False), cut_at_end=cut_at_end)


def refuse_utf16(start: bytes, name: object) -> None:
    # Binary data can start with the same mark. In UTF-16 text, about every other byte is zero.
    text = start[2:64]
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and text and text.count(0) >= len(text) / 3:
        raise JudgeError(f"{name} is saved as UTF-16; save it as UTF-8")


def read_typed(name: str, largest: int) -> bytes:
    """Reads a file that the user named, or stdin where the name is `-`."""
    if name == "-" and sys.stdin is None:
        raise JudgeError("stdin is closed; put the text in a file")
    if name == "-" and sys.stdin.isatty():
        print("Type the text, and end it with Ctrl-D on a line of its own.", file=sys.stderr)
    data, shown = bytearray(), "stdin" if name == "-" else name
    with open(sys.stdin.fileno() if name == "-" else name, "rb", 0, closefd=name != "-") as file:
        while chunk := file.read(MIB):
            data += chunk
            if len(data) > largest:
                raise JudgeError(f"{shown} is larger than {format_size(largest)}, which is the limit")
    refuse_utf16(bytes(data[:64]), shown)
    return bytes(data)


def read_start(path: str | Path, size: int = 256 * KIB) -> str:
    """Reads the start of a text. What cannot be read is empty, as is a pipe, which may never end."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(size).decode("utf-8-sig", "replace")
    return ""
