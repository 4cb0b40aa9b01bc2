"""The files of an earlier commit, written elsewhere. The repository is only read."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from judge.model.errors import JudgeError

_SUBMODULE = "160000 "
_SHALLOW = (
    "This clone is shallow: run 'git fetch --unshallow origin', or in GitHub Actions give "
    "actions/checkout 'fetch-depth: 0'."
)
_UNKNOWN = "Name a branch, a tag or a commit, such as origin/main or HEAD~1, and fetch it if it is new."


class Commit:
    def __init__(self, ref: str, folder: Path = Path()) -> None:
        """Finds `ref` in the repository that holds the folder."""
        self.ref, self.root = ref, folder
        self.root = Path(self._git("rev-parse", "--show-toplevel").removesuffix("\n"))
        try:
            self._id = self._git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
        except JudgeError:
            advice = _SHALLOW if self._git("rev-parse", "--is-shallow-repository") == "true\n" else _UNKNOWN
            raise JudgeError(f"--since: {self.root} has no commit '{ref}'. {advice}") from None

    def holds(self, path: str | os.PathLike[str]) -> bool:
        """Says whether the path lies in the work tree."""
        return Path(path).resolve().is_relative_to(self.root)

    def write(self, target: Path, with_ignored: Iterable[Path] = ()) -> None:
        """Today's ignored files in the folders `with_ignored` come along, since they may be cases."""
        target.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder:
            index = os.path.join(folder, "index")
            self._git("read-tree", self._id, GIT_INDEX_FILE=index)
            self._git("checkout-index", "--all", f"--prefix={target}/", GIT_INDEX_FILE=index)
        for row in self._git("ls-tree", "-rz", self._id).split("\0"):
            facts, _, name = row.partition("\t")
            if facts.startswith(_SUBMODULE) and (self.root / name / ".git").exists():
                Commit(facts.split()[2], self.root / name).write(target / name)
        if folders := [str(each.resolve()) for each in with_ignored if self.holds(each)]:
            for name in self._git("ls-files", "-oiz", "--exclude-standard", "--", *folders).split("\0"):
                if (self.root / name).is_file() and not os.path.lexists(copy := target / name):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(self.root / name, copy)

    def _git(self, *args: str, **environment: str) -> str:
        if not shutil.which("git"):
            raise JudgeError("--since needs git, which is not installed")
        # A split index would be written into the repository, and a hook is no part of reading it.
        settings = ("-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null", "--literal-pathspecs")
        command = ["git", "-C", str(self.root), *settings, *args]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
        if done.returncode:
            raise JudgeError(
                f"--since reads the git repository here, and git says: {os.fsdecode(done.stderr)}".strip()
            )
        return os.fsdecode(done.stdout)
