"""Results of cases, kept between batches under a key of all that can change them.

A row belongs to a subject, such as a built solution under a problem's rules, and to an item, such as the
content of a case. The cache only ever saves time: whatever goes wrong with it, the cases are run instead.
"""

import json
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock
from typing import Any, Self
from zlib import crc32

from judge.files.cache import cache_folder
from judge.model.limits import MIB

LARGEST_CACHE = 256 * MIB
_SAVE_EVERY_S = 0.25
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results (solution, item, value, checksum, PRIMARY KEY (solution, item));
"""


class ResultCache:
    def __init__(self, refresh: bool = False) -> None:
        """With `refresh`, nothing is found, and what is stored replaces what was kept."""
        self.refresh = refresh
        self._path = cache_folder() / "results.sqlite"
        self._lock = Lock()
        self._unsaved: list[tuple[str, str, str, int]] = []
        self._saved_at = 0.0
        self._database: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._save()
            self._disconnect()

    def values(self, subject: str) -> dict[str, Any]:
        """Returns the values of all the subject's items."""
        if self.refresh:
            return {}
        with self._lock:
            rows = self._query("SELECT item, value, checksum FROM results WHERE solution = ?", [(subject,)])
        sound = {item: value for item, value, checksum in rows if checksum == _checksum(subject, item, value)}
        # One call for all the values is several times as fast as one for each.
        return dict(zip(sound, json.loads(f"[{','.join(sound.values())}]"), strict=True))

    def put(self, subject: str, item: str, value: object) -> None:
        """The value is anything that JSON can hold. None stands for having no value."""
        text = json.dumps(value, separators=(",", ":"))
        with self._lock:
            self._unsaved.append((subject, item, text, _checksum(subject, item, text)))
            if time.monotonic() - self._saved_at > _SAVE_EVERY_S:
                self._save()

    def _save(self) -> None:
        rows, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if not rows:
            return
        self._query("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)
        size = self._query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", [()])
        if size and size[0][0] > LARGEST_CACHE:
            older_half = "SELECT rowid FROM results ORDER BY rowid LIMIT (SELECT count(*) / 2 FROM results)"
            self._query(f"DELETE FROM results WHERE rowid IN ({older_half})", [()])

    def _query(self, statement: str, arguments: Sequence[Sequence[object]]) -> list[Any]:
        """A damaged database is removed, and the statement is tried once more on a new one."""
        for _ in range(2):
            try:
                if not self._database:
                    with suppress(OSError):  # It holds excerpts of secret cases. Its log gets the same mode.
                        self._path.touch(0o600)
                        self._path.chmod(0o600)
                    self._database = sqlite3.connect(self._path, timeout=10, check_same_thread=False)
                    self._database.text_factory = lambda data: data.decode(errors="replace")
                    self._database.executescript(_SCHEMA)
                with self._database:
                    return [row for each in arguments for row in self._database.execute(statement, each)]
            except sqlite3.Error as error:
                self._disconnect()
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                    break
                for ending in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        self._path.with_name(self._path.name + ending).unlink()
        return []

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _checksum(subject: str, item: object, value: object) -> int:
    return crc32(f"{subject}{item}{value}".encode())
