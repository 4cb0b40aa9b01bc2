"""The precompiled form of a header that contest programs include and that takes most of their build."""

import re
import sys

from judge.files.digests import digest_of
from judge.toolchain.bundle import Bundle
from judge.toolchain.dependencies import BuildCache, read_record
from judge.toolchain.tools import Tools, fill

# The header is compiled outside the sandbox, so a stranger's flags must name no file and no program.
_SAFE_FLAG = re.compile(
    r"-(?:O\w*|g\d?|ansi|pedantic|[DU]\w+(?:=\w*)?|(?:std|m|f(?!plugin|dump|prof))[\w+=,.-]+)"
)
_NO_BEARING = ("-W", "-l", "-fdiagnostics-", "-ftrivial-auto-var-init=", "-no-pie")


class PrecompiledHeader:
    def __init__(self, bundle: Bundle, tools: Tools) -> None:
        self._header = bundle.language.precompiled_header
        flags = [flag for flag in bundle.flags if not flag.startswith(_NO_BEARING)]
        self._command = fill(bundle.language.precompile, {**tools.placeholders, "flags": flags})
        self._key = digest_of(tools.installation_digest, self._command, self._header)
        self._variable = bundle.language.dependency_variable
        inclusion = f"<{self._header}>".encode()
        self._wanted = bool(self._command) and any(inclusion in data for data in bundle.files.values())
        self._wanted &= all(map(_SAFE_FLAG.fullmatch, flags))
        self._wanted &= not any(name.endswith(self._header) for name in bundle.files)
        self.folders: list[str] = []
        self.record = ""
        if self._wanted:
            self._key, folder = BuildCache("headers").find(self._key)
            if folder:
                self.folders, self.record = [str(folder)], read_record(folder)

    def start_building(self) -> None:
        """The process may outlive the judge: it holds no user's code, and nobody waits for it."""
        if not self._wanted or self.folders:
            return
        import subprocess  # A run whose build is cached saves 4 ms without it.

        argv = [
            sys.executable,
            "-P",
            "-m",
            "judge.toolchain.precompiler",
            self._key,
            self._header,
            self._variable,
        ]
        # The shell leaves at once, so there is no child to wait for later.
        script = '"$@" </dev/null >/dev/null 2>&1 &'
        subprocess.run(["/bin/sh", "-c", script, "sh", *argv, *self._command], start_new_session=True)
