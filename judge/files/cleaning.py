"""The one rule by which the bytes of a case are cleaned, whatever its size.

Text loses its byte order mark, and every line break becomes LF: CRLF, CR CR LF and a lone CR alike.
Data with a control character anywhere in it is binary, and stays as it is.
"""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from judge.files.streams import CHUNK_BYTES, chunks, read_at, scratch_file
from judge.model.errors import JudgeError

# Text may hold spacing, the escapes of a terminal, and the end-of-file mark of DOS.
_TEXT_BYTES = bytes([*range(9, 14), *range(26, 256)])


def is_binary(data: bytes) -> bool:
    return bool(data.translate(None, _TEXT_BYTES))


def cleaned(data: bytes, final_newline: bool = True) -> bytes:
    """Returns what a solution reads when the file of its case holds this data."""
    if is_binary(data):
        return data
    return b"".join(_clean_text(BytesIO(data), final_newline))


def clean_copy(path: Path, final_newline: bool) -> BinaryIO:
    """Returns a private, cleaned copy of a case's file."""
    with path.open("rb") as file:
        refuse_utf16(read_at(file, 0, 64), path)
        copy = scratch_file()
        copy.writelines(_clean_text(file, final_newline))
        if any(map(is_binary, chunks(file))):
            copy.seek(0)
            copy.truncate()
            copy.writelines(chunks(file))
    copy.seek(0)
    return copy


def _clean_text(file: BinaryIO, final_newline: bool) -> Iterator[bytes]:
    chunk = file.read(CHUNK_BYTES).removeprefix(BOM_UTF8)
    ends_line = True
    while chunk:
        if chunk.endswith(b"\r"):
            chunk += file.readline()  # A line break must not be cut in two.
        if b"\r" in chunk:
            if b"\r\r" in chunk:
                chunk = re.sub(rb"(?<!\r)\r++\n", b"\n", chunk)
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield chunk
        ends_line = chunk.endswith(b"\n")
        chunk = file.read(CHUNK_BYTES)
    if final_newline and not ends_line:
        yield b"\n"


def is_clean(file: BinaryIO) -> bool:
    """Tells whether the file can be read in place, as cleaning could only add a final newline."""
    if read_at(file, 0, 3).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
        return False
    return not any(b"\r" in chunk for chunk in chunks(file))


def as_text(data: bytes) -> str:
    """Decodes a case or a statement, in order to show it."""
    return cleaned(data, final_newline=False).decode(errors="replace")


def refuse_utf16(start: bytes, name: object) -> None:
    # Binary data can start with the same mark. In UTF-16 text, about every other byte is zero.
    text = start[2:64]
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and text and text.count(0) >= len(text) / 3:
        raise JudgeError(f"{name} is saved as UTF-16; save it as UTF-8")
