"""Follows each guide as its reader would, with the files, edits and commands that are on the page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, write

# The exit status of each `judge` command of a guide, in order.
STATUSES = {
    "solve": [1, 0, 1, 0],
    "set": [0, 0, 0, 2, 1, 1, 0, 0],
    "mark": [1, 1],
    "ci": [0, 0, 1],
}
# A block holds a file, or an edit of one, if the sentence before it ends with that file's path.
BLOCK = re.compile(r"(?:`(?P<path>[^`\n]+)`:\n\n)?^```(?P<kind>\w+)\n(?P<text>.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.M)


def stable(output):
    """Leaves out what depends on the machine: times, sizes of memory, their bars, and the spacing round them."""
    output = re.sub(r"[\d.]+ (ms|s|MiB)\b|[━╸╌]+", "", output)
    return " ".join(output.split())


def fits(shown, output):
    """A page shows all of the output, but for what `…` stands for."""
    pieces = [re.escape(piece.strip()) for piece in stable(shown).split("…")]
    return re.fullmatch(".*".join(pieces), stable(output))


def edit(path, diff):
    lines = diff.splitlines(keepends=True)
    before = "".join(line[1:] for line in lines if not line.startswith("+"))
    after = "".join(line[1:] for line in lines if not line.startswith("-"))
    assert path.read_text().count(before) == 1, diff
    path.write_text(path.read_text().replace(before, after))


def run(command, folder, cache):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "JUDGE_CACHE_DIR": str(cache)}
    return subprocess.run(
        ["bash", "-ec", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )


@pytest.mark.slow
@pytest.mark.parametrize("guide", STATUSES)
def test_a_guide_shows_what_its_commands_do(guide, tmp_path):
    folder = tmp_path / "start"
    folder.mkdir()
    if guide == "mark":
        shutil.copytree(ROOT / "examples/class", folder / "examples/class")
    statuses = []
    for block in BLOCK.finditer((ROOT / f"docs/guides/{guide}.md").read_text()):
        if block["kind"] == "diff":
            edit(folder / block["path"], block["text"])
        elif block["kind"] != "console":
            if block["path"]:
                write(folder, {block["path"]: block["text"]})
        else:
            for command, shown in COMMAND.findall(block["text"]):
                if command.startswith("cd "):
                    folder = (folder / command.removeprefix("cd ")).resolve()
                    continue
                done = run(command, folder, tmp_path / "cache")
                # Beside a report, stderr has only progress, which comes by the clock.
                output = done.stdout or done.stderr
                assert fits(shown, output), f"$ {command}\n{done.stdout}{done.stderr}"
                if "judge " in command:
                    statuses.append(done.returncode)
                else:
                    assert done.returncode == 0, done.stderr
    assert statuses == STATUSES[guide]


def test_the_marking_guide_quotes_the_example_s_assignment():
    assignment = (ROOT / "examples/class/assignment.yaml").read_text()
    assert f"```yaml\n{assignment}```" in (ROOT / "docs/guides/mark.md").read_text()


def test_every_link_of_the_manual_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("[bp]*/README.md")]
    broken = []
    for page in pages:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
            path = page.parent / target if target else page
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.M) if anchor and path.is_file() else []
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            if not path.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert len(pages) > 20 and broken == []
