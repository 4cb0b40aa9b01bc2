"""A hand-in that knows where the cases lie learns nothing of them, and new cases stay secret."""

import json

import pytest
from harness import ADD, SUM_CASES

BY_SIZE = """\
import os
try:
    print("YES" if os.stat({answer!r}).st_size == 4 else "NO")
except OSError:
    print("YES" if os.readlink({answer!r}) == "yes" else "NO")
"""
PROBE = """\
import ctypes, os
def call(name, *arguments):
    if getattr(ctypes.CDLL(None), name)(*arguments) < 0:
        raise OSError
try:
    exec(input())
    print("done")
except OSError:
    print("refused")
"""
ATTEMPTS = [
    "os.stat('{folder}/p/1.out')",
    "os.symlink('{folder}/p/1.out', 'link'); os.stat('link')",
    "os.lstat('p/1.out', dir_fd=os.open('{folder}', os.O_PATH | os.O_DIRECTORY))",
    "os.fstat(os.open('{folder}/p/1.out', os.O_PATH))",
    "call('statx', -100, b'{folder}/p/1.out', 0, 0x200, ctypes.create_string_buffer(256))",
    "call('fstatat', 0, b'{folder}/p/1.out', ctypes.create_string_buffer(256), 0x1000)",
    "os.stat('/proc/self/root{folder}/p/1.out')",
]
OWN_FILES = """\
import os, stat
open("mine", "w").write("abc")
os.symlink("mine", "link")
assert os.stat("link").st_size == 3 and os.readlink("link") == "mine" and os.path.islink("link")
assert os.stat("/dev/stdin").st_size == os.fstat(0).st_size == os.stat("/proc/self/fd/0").st_size
assert os.path.realpath("/proc/self") == f"/proc/{os.getpid()}" and os.path.isfile(__file__)
assert os.path.isdir("/tmp") and stat.S_ISCHR(os.stat("/dev/null").st_mode)
"""


@pytest.mark.parametrize(("flags", "verdict"), [((), "RE"), (("--no-sandbox",), "AC")])
def test_an_answer_s_size_and_link_are_hidden(cli, flags, verdict):
    problem = cli.write({"cases/1.in": "", "cases/yes": "YES\n"}, "p")
    (problem / "cases/1.out").symlink_to("yes")
    cli.write({"class/s01/a.py": BY_SIZE.format(answer=str(problem / "cases/1.out"))})
    done = cli("grade", "class", "--problem", "p", "--json", "-", *flags, status=None)
    assert json.loads(done.stdout)["results"][0]["verdict"] == verdict


@pytest.mark.parametrize(("flags", "outcome"), [((), "refused"), (("--no-sandbox",), "done")])
def test_no_call_measures_an_answer(cli, flags, outcome):
    for number, attempt in enumerate(ATTEMPTS):
        cli.write({f"{number}.in": attempt.format(folder=cli.folder), f"{number}.out": outcome}, "p")
    cli.write({"a.py": PROBE})
    cli("grade", "a.py", "--problem", "p", *flags)


def test_a_program_still_knows_its_own_files(cli):
    cli.write(SUM_CASES | {"a.py": OWN_FILES + ADD})
    cli("grade", "a.py")


@pytest.mark.parametrize(
    ("spec", "file", "name"),
    [
        ("", "example-big.in", "added-1"),
        pytest.param("samples: ['a*']", "in", "hidden-added-1", marks=pytest.mark.slow),
    ],
)
def test_a_new_case_is_no_sample_unasked(cli, spec, file, name):
    cli.write({"problem.yaml": spec, "reference.py": ADD, "cases/a.in": "1 2\n", "cases/a.out": "3\n"}, "p")
    cli.write({file: "5 6\n"})
    cli("add", "p", file)
    assert (cli.folder / f"p/cases/{name}.in").exists()
