"""What a worker is asked to run, and what it gives back."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import MappingProxyType
from typing import Any, BinaryIO, NamedTuple

from judge.files.streams import open_written, save
from judge.model.execution import Execution
from judge.sandbox.runner import Command, Runner

FileContent = bytes | BinaryIO | Path | None
"""Bytes and open files are copied, a path is linked to, and None makes a folder."""


class Invocation(NamedTuple):
    command: Command
    args: Sequence[str] = ()
    environment: Mapping[str, str] | None = None
    files: Mapping[str, FileContent] = MappingProxyType({})
    """These are put in the working folder first."""
    folder: Path | None = None
    """The folder of this command's last run, to go on in it. By default the folder starts empty."""

    def with_command(self, **changes: Any) -> "Invocation":
        return self._replace(command=self.command._replace(**changes))

    def start(self, runner: Runner, stdin: BinaryIO, stdout: BinaryIO, reports_closing: bool = False) -> Path:
        """Is the first half of `Worker.run`, for two programs that talk. It returns the working folder."""
        folder = self.folder or runner.fresh_folder(self.command)
        _place_files(folder, self.files)
        runner.start(
            self.command, stdin.fileno(), stdout.fileno(), self.args, self.environment, reports_closing
        )
        return folder


class Run(ExitStack[None]):
    """A finished run. Its folder lasts until the worker runs the same command again."""

    def __init__(self, execution: Execution, stdout: BinaryIO, folder: Path) -> None:
        super().__init__()
        self.execution = execution
        self.stdout = self.enter_context(stdout)
        self.folder = folder

    def output(self, name: str | None) -> BinaryIO | None:
        """The named file if the program wrote it, or with no name its stdout."""
        if name is None:
            return self.stdout
        file = open_written(self.folder, name)
        return self.enter_context(file) if file else None


def _place_files(folder: Path, files: Mapping[str, FileContent]) -> None:
    for name, content in files.items():
        path = folder / name
        if content is None:
            path.mkdir(parents=True, exist_ok=True)
            continue
        if "/" in name:
            path.parent.mkdir(parents=True, exist_ok=True)
        # In an earlier pass the program may have left a link here.
        path.unlink(missing_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        elif isinstance(content, bytes):
            path.write_bytes(content)
            path.chmod(0o755)  # It may be a build script.
        else:
            save(content, path)
