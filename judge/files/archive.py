"""Unpacking strangers' zip files into the cache."""

import os
import re
import stat
import zlib
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from judge.files.cache import FolderCache
from judge.files.digests import digest_stream
from judge.files.links import link_leaving
from judge.model.errors import JudgeError
from judge.model.limits import GIB, MIB, format_size

LARGEST_CONTENT = 4 * GIB
MOST_ENTRIES = 250_000
DEEPEST = 40
_LONGEST_LINK = 4096
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def unpack(zip_path: Path) -> Path:
    """Returns the folder that holds the zip's content. It is shared, so nothing may be written into it."""
    try:
        with zip_path.open("rb") as file, ZipFile(file) as archive:
            fill = partial(_fill, archive=archive, entries=_entries(archive, zip_path), zip_path=zip_path)
            return FolderCache("archives").get_or_make(digest_stream(file), fill)
    except (BadZipFile, EOFError, ValueError, NotImplementedError, zlib.error) as error:
        raise JudgeError(f"{zip_path} is damaged, or is not a zip file ({error})") from None


def _entries(archive: ZipFile, zip_path: Path) -> list[tuple[str, ZipInfo]]:
    """Checks each entry, and returns it with the path that it unpacks to."""
    listed = archive.infolist()
    if len(listed) > MOST_ENTRIES:
        raise JudgeError(f"{zip_path} has more than {MOST_ENTRIES:,} entries, which is the limit")
    # A header cannot understate: zipfile stops at the stated size, and the checksum then fails.
    if sum(entry.file_size for entry in listed) > LARGEST_CONTENT:
        raise JudgeError(
            f"{zip_path} unpacks to more than {format_size(LARGEST_CONTENT)}, the limit for a zip"
        )
    entries = []
    for entry in listed:
        name = _name(entry).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/.|[A-Za-z]:/", name):
            raise JudgeError(f"{zip_path}: the entry '{name}' leaves the folder that it unpacks into")
        if not parts or "__MACOSX" in parts:
            continue
        if len(parts) > DEEPEST or any(len(os.fsencode(part)) > 255 for part in parts):
            raise JudgeError(f"{zip_path}: '{name[:80]}' passes {DEEPEST} folders or 255 bytes to a name")
        if entry.flag_bits & _ENCRYPTED:
            raise JudgeError(f"{zip_path} is encrypted; unpack it, and name the folder instead")
        # For other methods zipfile does not bound what one read takes in memory.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise JudgeError(f"{zip_path} is not compressed with Deflate; unpack it, and name the folder")
        if entry.header_offset < 0:
            raise BadZipFile("its start is missing")
        entries.append(("/".join(parts), entry))
    return entries


def _name(entry: ZipInfo) -> str:
    """Without the flag, macOS and Linux still write UTF-8, and Chinese Windows writes GBK."""
    if entry.flag_bits & _UTF8_NAME or entry.filename != entry.orig_filename:
        return entry.filename
    written = entry.filename.encode("cp437")
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("gb18030", "backslashreplace").replace("\\x", "%")


def _fill(folder: Path, archive: ZipFile, entries: list[tuple[str, ZipInfo]], zip_path: Path) -> None:
    links = []
    name = ""
    try:
        for name, entry in entries:
            path = folder / name
            if _name(entry).endswith(("/", "\\")):
                path.mkdir(parents=True, exist_ok=True)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(entry) as content:
                if stat.S_ISLNK(entry.external_attr >> 16):
                    links.append((name, os.fsdecode(content.read(_LONGEST_LINK))))
                else:
                    with path.open("xb") as copy:
                        copyfileobj(content, copy, MIB)
        # Links come last, so that nothing is ever written through one.
        for name, target in links:
            (folder / name).symlink_to(target)
    except (FileExistsError, NotADirectoryError):
        raise JudgeError(f"{zip_path}: the entry '{name}' clashes with another of that name") from None
    if links and (leaving := link_leaving(folder)):
        raise JudgeError(f"{zip_path}: the link '{leaving.relative_to(folder)}' leaves the zip")
