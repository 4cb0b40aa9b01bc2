"""Atomic writes, and the cache of folders."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest
from harness import ADD, SUM_CASES, write

from judge.files.atomic import atomic_file, atomic_folder, write_atomically
from judge.files.cache import FolderCache
from judge.files.names import files_in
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


REPLACER = """
import ctypes, os, signal, sys
from pathlib import Path
from judge.files.atomic import replacing_folder, write_files
import shutil
stop_at, ending, can_exchange = map(int, sys.argv[1:])
if not can_exchange:
    ctypes.CDLL = lambda name: None
steps = 0
def count(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "open"):
        steps += 1
        if steps == stop_at:
            signal.raise_signal(ending)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(count)
with replacing_folder(Path("out"), "--out", lambda path: True) as draft:
    write_files(draft, {"a": b"new", "c/d": b"new"})
"""


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "can_exchange"), [(2, 1), (9, 1), (2, 0)])
def test_a_replaced_folder_is_all_old_or_all_new_wherever_it_stops(tmp_path, ending, can_exchange):
    old = {"a": b"old", "b/c": b"old", ".git/HEAD": b"mine"}
    new = {"a": b"new", "c/d": b"new", ".git/HEAD": b"mine"}
    for step in itertools.count(1):
        out = write(tmp_path / str(step) / "out", old)
        command = [sys.executable, "-c", REPLACER, str(step), str(ending), str(can_exchange)]
        done = subprocess.run(command, cwd=out.parent, capture_output=True)
        held = {name: path.read_bytes() for name, path in files_in(out).items()}
        assert held in (old, new), step
        if done.returncode == 0:
            break
        assert done.returncode == -ending, done.stderr
    assert (held, os.listdir(out.parent)) == (new, ["out"])


def test_only_its_owner_can_read_the_cache_in_an_open_folder(cli):
    cache = cli.folder / "open"
    (cache / "builds").mkdir(0o755, parents=True)
    cli.write(SUM_CASES | {"problem.yaml": "title: Sum"}, "problems/sum")
    shutil.make_archive(cli.folder / "class", "zip", cli.write({"s01/sum.py": ADD}, "class"))
    cli("grade", "class.zip", env={"JUDGE_CACHE_DIR": str(cache)})
    assert {"archives", "builds", "results.sqlite"} <= set(os.listdir(cache))
    assert [path for path in cache.iterdir() if path.stat().st_mode & 0o077] == []


def test_the_cache_is_trimmed_now_and_then(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("judge.files.cache.MOST_BYTES", 5)

    def put(key):
        return FolderCache("things").put(key, lambda folder: (folder / "a").write_text("1234"))

    old = put("old")
    os.utime(old.parent, (0, 0))
    assert put("soon after").exists() and old.exists()
    os.utime(tmp_path / ".things-trimmed", (0, 0))
    assert put("much later").exists() and not old.exists()
