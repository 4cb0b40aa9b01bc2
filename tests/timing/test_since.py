"""`judge grade --since`, in real repositories."""

import json
import os
import subprocess

import pytest
from harness import needs

pytestmark = needs("git")
PROBLEM = {"problems/spin/problem.yaml": "limits: {time: 2s}\n"}
PROBLEM |= {"problems/spin/cases/1.in": "1\n", "problems/spin/cases/1.out": "1\n"}


def spin(seconds):
    return f"import time\nwhile time.process_time() < {seconds}: pass\nprint(1)\n"


def git(folder, *args):
    settings = ["-c", "user.name=s01", "-c", "user.email=s01@example.org", "-c", "protocol.file.allow=always"]
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run(["git", *settings, *args], cwd=folder, env=environment, check=True, capture_output=True)


def commit(folder):
    git(folder, "init")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change")


def changes(cli, *args, status, **settings):
    done = cli("grade", *args, "--since", "HEAD", "--json", status=status, **settings)
    return [(each["kind"], each["message"]) for each in json.loads(done.stdout).get("changes", ())]


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [(0.02, 0.08), *(pytest.param(0.3, new, marks=pytest.mark.slow) for new in (0.39, 0.9))],
)
def test_a_slower_solution_fails_and_the_repository_is_untouched(cli, old, new):
    commit(cli.write(PROBLEM | {"sol/spin.py": spin(old)}))
    before = snapshot(cli.write({"sol/spin.py": spin(new)}))
    ((kind, message),) = changes(cli, "sol", status=1)
    assert kind == "worse" and "slower than at HEAD" in message and "on case 1; 20% is allowed" in message
    assert snapshot(cli.folder) == before


@pytest.mark.slow
def test_what_is_allowed_passes_and_memory_is_reported(cli):
    commit(cli.write(PROBLEM | {"sol/spin.py": spin(0.2)}))
    cli.write({"sol/spin.py": "table = b'x' * 40_000_000\n" + spin(0.4)})
    ((kind, message),) = changes(cli, cli.folder / "sol", "--max-slowdown", "300%", status=0)
    assert kind == "slower" and "of memory" in message


def test_the_commit_is_a_baseline(cli):
    solutions = {f"sol/{name}/spin.py": f"print(1) # {name}\n" for name in ("broken", "gone", "renamed")}
    extra = {"problems/spin/cases/2.in": "2\n", "problems/spin/cases/2.out": "1\n"}
    commit(cli.write(PROBLEM | solutions | extra | {"sol/known/spin.py": "print(0)\n"}))
    git(cli.folder, "mv", "sol/renamed", "sol/moved")
    git(cli.folder, "rm", "-r", "sol/gone", *extra)
    cli.write({"sol/broken/spin.py": "print(2)\n"})
    done = cli("grade", ".", "--since", "HEAD", "--json", status=1, cwd=cli.folder / "sol")
    found = {(each["solution"], each["case"], each["message"]) for each in json.loads(done.stdout)["changes"]}
    assert {each for each in found if each[1] != "2"} == {
        ("broken/spin.py", "1", "was AC, now WA"),
        ("broken/spin.py", None, "the score was 100, now 0"),
        ("gone/spin.py", None, "it has gone"),
    }
    assert ("moved/spin.py", "2", "it has gone") in found


@pytest.mark.slow
def test_a_library_in_a_submodule_is_taken_as_it_was_and_ignored_cases_as_they_are(cli):
    commit(cli.write({"work.py": spin(0.02)}, "library"))
    own = cli.write(PROBLEM | {".gitignore": "cases/\n", "sol/spin.py": "import work\n"}, "own")
    git(own, "init")
    git(own, "submodule", "add", "../library", "lib")
    commit(own)
    cli.write({"own/lib/work.py": spin(0.1)})
    ((kind, message),) = changes(cli, "sol", "-I", "lib", "--problem", "spin", status=1, cwd=own)
    assert kind == "worse" and "slower" in message


@pytest.mark.slow
def test_what_the_commit_lacks_or_could_not_judge_is_new(cli):
    commit(cli.write(PROBLEM | {"problems/spin/problem.yaml": "limits: [\n", "sol/spin.py": "print(0)\n"}))
    cli.write(PROBLEM | {"new/spin.py": "print(1)\n"})
    assert changes(cli, "new", status=0) == []
    done = cli("grade", "sol", "--since", "HEAD", status=1)
    assert "a new solution gets WA" in done.stdout and "could not be judged at HEAD" in done.stdout


def test_a_missing_commit_gets_advice(cli):
    own = cli.write(PROBLEM | {"sol/spin.py": "print(1)\n"}, "own")
    commit(own)
    commit(cli.write({"notes.txt": ""}, "own"))
    git(cli.folder, "clone", "--depth", "1", own.as_uri(), "shallow")
    for folder, args, words in [
        ("shallow", ["sol", "--since", "HEAD~1"], "fetch-depth: 0"),
        ("own", ["sol", "--since=--all"], "no commit '--all'"),
        ("own", ["../shallow/sol", "--since", "HEAD"], "outside the repository"),
        ("own", ["sol", "--since", "HEAD", "--max-slowdown", "0.2"], "write it as 20%"),
        ("own", ["sol", "--max-slowdown", "5%"], "needs --since"),
        ("own", ["sol", "--since", "HEAD", "--update-baseline"], "no baseline file"),
    ]:
        assert words in cli("grade", *args, status=2, cwd=cli.folder / folder).stderr
