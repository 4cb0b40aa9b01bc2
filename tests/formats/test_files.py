"""Atomic writes, and the cache of folders."""

import errno
import os
import subprocess
import sys

import pytest

from judge.files.atomic import atomic_file, atomic_folder, write_atomically
from judge.files.cache import FolderCache
from judge.model.errors import JudgeError

WRITER = """
import sys
from pathlib import Path
from judge.files.atomic import atomic_file, atomic_folder
with atomic_file(Path(sys.argv[1])) as file, atomic_folder(Path(sys.argv[1] + "-folder")) as folder:
    (folder / "inner").touch()
    print(flush=True)
    sys.stdin.read()
"""


def test_the_drafts_of_a_killed_judge_are_cleared_and_those_of_a_live_one_are_not(tmp_path):
    def start(name):
        command = [sys.executable, "-c", WRITER, name]
        writer = subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        writer.stdout.readline()
        return writer

    (tmp_path / ".judge-mine.tmp").touch()
    with start("live"), start("killed") as killed:
        killed.kill()
        killed.wait()
        assert len(os.listdir(tmp_path)) == 5
        write_atomically(tmp_path / "new", b"")
    assert sorted(os.listdir(tmp_path)) == [".judge-mine.tmp", "live", "live-folder", "new"]


def test_a_write_that_fails_loses_nothing_and_leaves_nothing(tmp_path):
    write_atomically(tmp_path / "old", b"kept")
    with pytest.raises(FileExistsError, match=r"/old'"), atomic_file(tmp_path / "old", replace=False) as file:
        file.write(b"other")
    with pytest.raises(ZeroDivisionError), atomic_folder(tmp_path / "problems/p"):
        raise ZeroDivisionError
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": b"kept"}


def test_a_full_cache_names_its_own_folder_and_no_other_disk(tmp_path):
    def copy_in(folder):
        raise OSError(errno.ENOSPC, "No space left", str(tmp_path / "built"), None, str(folder / "built"))

    def write_elsewhere(folder):
        raise OSError(errno.ENOSPC, "No space left", str(tmp_path / "built"))

    cache = FolderCache("test")
    with pytest.raises(JudgeError, match=f"the disk of the cache, {cache.folder.parent}, is full"):
        cache.get_or_make("key", copy_in)
    with pytest.raises(OSError, match="built"):
        cache.get_or_make("key", write_elsewhere)
    assert os.listdir(cache.folder) == []
