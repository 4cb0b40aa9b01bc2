"""Unpacking strangers' zip and tar files into the cache."""

import bz2
import gzip
import lzma
import os
import re
import stat
import tarfile
import zlib
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from judge.files.cache import FolderCache
from judge.files.digests import digest_stream
from judge.files.links import link_leaving
from judge.files.names import ARCHIVE_NAME
from judge.model.errors import JudgeError, describe_error
from judge.model.limits import GIB, MIB, format_size

LARGEST_CONTENT = 4 * GIB
MOST_ENTRIES = 250_000
DEEPEST = 40
_LONGEST_LINK = 4096
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DECOMPRESSORS = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ\0": lzma}


def archive_stem(name: str) -> str | None:
    """Gives the name without its ending, or None if it is no archive's."""
    match = re.fullmatch(ARCHIVE_NAME, name)
    return match["stem"] if match else None


def unpack(path: Path, largest: int = LARGEST_CONTENT) -> Path:
    """Returns the folder that holds the content. It is shared, so nothing may be written into it."""
    match = re.fullmatch(ARCHIVE_NAME, path.name)
    ending = match["ending"].lower() if match else "zip"
    if ending in ("7z", "rar"):
        raise JudgeError(f"{path} is a .{ending} archive, which is not read; unpack it, or hand in a zip")
    if ending != "zip":
        return _unpack_tar(path, largest)
    try:
        with path.open("rb") as file, ZipFile(file) as archive:
            # A header cannot understate: zipfile stops at the stated size, and the checksum then fails.
            entries = archive.infolist()
            _check_size(path, len(entries), sum(entry.file_size for entry in entries), largest)
            return FolderCache("archives").get_or_make(digest_stream(file), partial(_unzip, archive, path))
    except (BadZipFile, EOFError, ValueError, NotImplementedError, zlib.error) as error:
        raise JudgeError(f"{path} is damaged, or is not a zip file ({error})") from None


def _unpack_tar(path: Path, largest: int) -> Path:
    """Only folders and regular files are taken."""

    def fill(folder: Path) -> None:
        # It is decompressed first, since tarfile would read a header of any size into memory.
        with opener(path, "rb") as packed, TemporaryFile(dir=folder) as plain:
            while block := packed.read(MIB):
                plain.write(block)
                _check_size(path, 0, plain.tell(), largest)
            plain.seek(0)
            size = 0
            with tarfile.open(fileobj=plain, mode="r:") as archive:
                for count, member in enumerate(archive, 1):
                    size += member.size
                    _check_size(path, count, size, largest)
                    name = _inner_path(member.name, path)
                    if name and member.isfile() and (content := archive.extractfile(member)):
                        (folder / name).parent.mkdir(parents=True, exist_ok=True)
                        with (folder / name).open("wb") as copy:
                            copyfileobj(content, copy, MIB)

    with path.open("rb") as file:
        start = file.peek()
        opener = next((each.open for mark, each in _DECOMPRESSORS.items() if start.startswith(mark)), open)
        digest = digest_stream(file)
    try:
        return FolderCache("archives").get_or_make(digest, fill)
    except (tarfile.TarError, EOFError, OSError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise JudgeError(f"{path} is damaged, or is not a tar file ({describe_error(error)})") from None


def _check_size(path: Path, entries: int, size: int, largest: int) -> None:
    if entries > MOST_ENTRIES:
        raise JudgeError(f"{path} has more than {MOST_ENTRIES:,} entries, which is the limit")
    if size > largest:
        raise JudgeError(f"{path} unpacks to more than {format_size(largest)}, the limit for an archive")


def _inner_path(name: str, archive: Path) -> str:
    """Checks an entry's name, and returns the path that it unpacks to. That is empty for clutter."""
    name = name.replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/.|[A-Za-z]:/", name):
        raise JudgeError(f"{archive}: the entry '{name}' leaves the folder that it unpacks into")
    if "__MACOSX" in parts:
        return ""
    if len(parts) > DEEPEST or any(len(os.fsencode(part)) > 255 for part in parts):
        raise JudgeError(f"{archive}: '{name[:80]}' passes {DEEPEST} folders or 255 bytes to a name")
    return "/".join(parts)


def _name(entry: ZipInfo) -> str:
    """Without the flag, macOS and Linux still write UTF-8, and Chinese Windows writes GBK."""
    if entry.flag_bits & _UTF8_NAME or entry.filename != entry.orig_filename:
        return entry.filename
    written = entry.filename.encode("cp437")
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("gb18030", "backslashreplace").replace("\\x", "%")


def _unzip(archive: ZipFile, zip_path: Path, folder: Path) -> None:
    links = []
    name = ""
    try:
        for entry in archive.infolist():
            if not (name := _inner_path(_name(entry), zip_path)):
                continue
            if entry.flag_bits & _ENCRYPTED:
                raise JudgeError(f"{zip_path} is encrypted; unpack it, and name the folder instead")
            # For other methods zipfile does not bound what one read takes in memory.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise JudgeError(f"{zip_path} is not compressed with Deflate; unpack it, and name the folder")
            if entry.header_offset < 0:
                raise BadZipFile("its start is missing")
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if _name(entry).endswith(("/", "\\")):
                path.mkdir(exist_ok=True)
            elif stat.S_ISLNK(entry.external_attr >> 16):
                with archive.open(entry) as content:
                    links.append((name, os.fsdecode(content.read(_LONGEST_LINK))))
            else:
                with archive.open(entry) as content, path.open("xb") as copy:
                    copyfileobj(content, copy, MIB)
        # Links come last, so that nothing is ever written through one.
        for name, target in links:
            (folder / name).symlink_to(target)
    except (FileExistsError, NotADirectoryError):
        raise JudgeError(f"{zip_path}: the entry '{name}' clashes with another of that name") from None
    if links and (leaving := link_leaving(folder)):
        raise JudgeError(f"{zip_path}: the link '{leaving.relative_to(folder)}' leaves the zip")
