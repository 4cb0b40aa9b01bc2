"""The precompiled form of a header that contest programs include and that takes most of their build."""

import os
import resource
import sys
from hashlib import sha256
from pathlib import Path

from judge.files.cache import FolderCache
from judge.model.limits import GIB
from judge.toolchain.bundle import Bundle
from judge.toolchain.tools import Tools, fill

_SHELF = "headers"
_LONGEST_BUILD_S = 120


class PrecompiledHeader:
    def __init__(self, bundle: Bundle, tools: Tools) -> None:
        self._header = bundle.language.precompiled_header
        self._command = fill(bundle.language.precompile, tools.placeholders)
        self._key = sha256(tools.identity.encode(errors="replace")).hexdigest()[:40]
        self._wanted = bool(self._command) and f"<{self._header}>".encode() in b"".join(bundle.files.values())
        self.folder = FolderCache(_SHELF).get(self._key) if self._wanted else None

    def start_building(self) -> None:
        """In a process that may outlive the judge: it holds no user's code, and nobody waits for it."""
        if not self._wanted or self.folder:
            return
        import subprocess

        # The shell leaves at once, so there is no child to wait for later.
        argv = [sys.executable, "-P", "-m", __name__, self._key, self._header, *self._command]
        nothing = subprocess.DEVNULL
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", *argv],
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
            start_new_session=True,
        )


def _build(key: str, header: str, *command: str) -> None:
    import fcntl
    import subprocess

    def compile_into(folder: Path) -> None:
        source, output = folder / "source.h", folder / f"{header}.gch"
        source.write_text(f"#include <{header}>\n")
        output.parent.mkdir(parents=True, exist_ok=True)
        argv = fill(command, {"header": str(source), "output": str(output)})
        environment = {"PATH": os.environ.get("PATH", os.defpath)}
        subprocess.run(argv, cwd=folder, env=environment, check=True, timeout=_LONGEST_BUILD_S)

    os.nice(10)
    resource.setrlimit(resource.RLIMIT_CPU, (_LONGEST_BUILD_S, _LONGEST_BUILD_S))
    resource.setrlimit(resource.RLIMIT_FSIZE, (GIB, GIB))
    shelf = FolderCache(_SHELF)
    shelf.folder.mkdir(exist_ok=True)
    # The kernel drops this lock with the process, so it cannot go stale.
    fcntl.flock(os.open(shelf.folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    if not shelf.get(key):
        shelf.put(key, compile_into)


if __name__ == "__main__":
    _build(*sys.argv[1:])
