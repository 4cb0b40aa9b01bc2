"""Keeping a build only while the installed files that it read, such as headers, stay as they were.

The compiler lists those files. The build keeps a record: a digest of their stamps, and then their paths.
A build whose record no longer holds is left alone, as another judge may be running it. Its successor
goes under a key made from the present stamps, so a look-up follows the same chain of keys.
"""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path

from judge.files.cache import FolderCache
from judge.files.digests import digest_of
from judge.toolchain.identity import stamps

RECORD = ".dependencies"
# File systems stamp by a coarse clock, which can lag by this much.
_CLOCK_LAG_NS = 20_000_000


def make_record(built: Path, started_ns: int, inherited: str = "") -> str:
    """Turns the compiler's list, a rule for make, into a record. It is empty where there is no list."""
    if not (built / RECORD).is_file():
        return ""
    words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode((built / RECORD).read_bytes()))
    paths = {os.path.normpath(built / re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words}
    paths.update(inherited.splitlines()[1:])
    found = stamps(sorted(path for path in paths if not path.startswith(f"{built}/")))
    was_edited_meanwhile = any(
        started_ns - _CLOCK_LAG_NS <= each.changed_ns <= time.time_ns() for each in found
    )
    digest = os.urandom(16).hex() if was_edited_meanwhile else digest_of(found)
    return "\n".join([digest, *(each.path for each in found)])


def joined_records(*records: str) -> str:
    """Makes one record for a build of several steps. It never holds if one of theirs does not."""
    lists = [record.splitlines() for record in records if record]
    found = stamps(sorted({path for lines in lists for path in lines[1:]}))
    do_hold = all(lines[0] == digest_of(stamps(lines[1:])) for lines in lists)
    return "\n".join([digest_of(found) if do_hold else os.urandom(16).hex(), *(each.path for each in found)])


def read_record(folder: Path) -> str:
    try:
        return os.fsdecode((folder / RECORD).read_bytes())
    except FileNotFoundError:
        return ""


class BuildCache(FolderCache):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._present: dict[str, str] = {}

    def holds(self, record: str) -> bool:
        return not record or record.startswith(self._present_digest(record))

    def find(self, key: str) -> tuple[str, Path | None]:
        """Returns the key of the build that is up to date, and its folder if it has been made."""
        while folder := self.get(key):
            record = read_record(folder)
            if self.holds(record):
                break
            key = digest_of(key, self._present_digest(record))
        return key, folder

    def get_or_make(self, key: str, fill: Callable[[Path], object]) -> Path:
        key, folder = self.find(key)
        return folder or self.put(key, fill)

    def _present_digest(self, record: str) -> str:
        """Most programs of a class include the same headers, which are then looked at only once."""
        paths = record.partition("\n")[2]
        if paths not in self._present:
            self._present[paths] = digest_of(stamps(paths.splitlines()))
        return self._present[paths]
