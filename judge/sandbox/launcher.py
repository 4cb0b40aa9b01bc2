"""The judge's handle on a launcher process."""

import _signal  # type: ignore[import-not-found]
import os
import sys

from judge.sandbox.folders import remove_folder
from judge.sandbox.messages import Channel

_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_BOOT = """\
import sys
sys.path += {path!r}
from judge.sandbox.launcher_process import main
main({scratch!r}, {highest_abi!r})
"""


def sandbox_wanted(by_caller: bool) -> bool:
    declined = os.environ.get("JUDGE_NO_SANDBOX", "").strip().lower() in ("1", "true", "yes", "on")
    return by_caller and not declined


def temporary_folder() -> str:
    return os.path.realpath(os.environ.get("TMPDIR") or "/tmp")


class Launcher:
    """It starts at once and imports little, so that it can boot while the judge does."""

    def __init__(self, sandbox: bool) -> None:
        self.temporary = temporary_folder()
        self.confined = sandbox
        self.scratch = os.path.join(self.temporary, f"judge-{os.urandom(8).hex()}")
        self.channel, far_end = Channel.pair()
        highest_abi = None
        if sandbox:
            cap = os.environ.get("JUDGE_LANDLOCK_ABI", "")
            highest_abi = int(cap) if cap.isdecimal() else sys.maxsize
        path = [_PACKAGE_PARENT, *filter(os.path.isabs, sys.path)]
        boot = _BOOT.format(path=path, scratch=self.scratch, highest_abi=highest_abi)
        self.pid = os.posix_spawn(
            sys.executable,
            [sys.executable, "-I", "-S", "-X", "utf8", "-c", boot],
            {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"},
            file_actions=[
                (os.POSIX_SPAWN_DUP2, far_end, 3),
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            ],
            # In a process group of its own it survives whatever ends the judge, and can clean up.
            setpgroup=0,
            setsigdef=_signal.valid_signals() - {_signal.SIGKILL, _signal.SIGSTOP},
            setsigmask=(),
        )
        os.close(far_end)
        os.mkdir(self.scratch, 0o700)

    def close(self) -> None:
        """Returns when every program has ended and the scratch folder has gone."""
        if not self.pid:
            return
        self.channel.hang_up()
        try:  # noqa: SIM105
            os.waitpid(self.pid, 0)
        except ChildProcessError:
            pass  # A host program that ignores SIGCHLD has nothing to wait for.
        remove_folder(self.scratch)  # A launcher that was killed has left it.
        self.pid = 0
        self.channel.close()
