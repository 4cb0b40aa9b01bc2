"""The launcher's handle on one spawner, and the making of one."""

import _signal  # type: ignore[import-not-found]
import errno
import os
import resource
import sys

from judge.sandbox import rlimits, spawner
from judge.sandbox.messages import Channel

if sys.platform == "linux":
    from judge.sandbox import kernel, landlock, seccomp
    from judge.sandbox.listener import Listener

_HERE = os.path.dirname(__file__)
_BENEATH_A_SUPERVISOR = (
    "another program already supervises this one's system calls. On WSL that is mirrored networking: "
    "set networkingMode=nat in .wslconfig, and run 'wsl --shutdown'. In a container, turn off the "
    "interception of system calls"
)


class StartError(Exception):
    """The program was never started, and is not to blame."""


class Station:
    def __init__(
        self,
        streams: list[int],
        *,
        landlock_abi: int,
        folder: str,
        reads: list[str],
        hidden: list[str],
        environment: dict[str, str],
        memory_bytes: int,
        output_bytes: int,
        warm_argv: list[str],
        preload: list[str],
        builds: bool,
        undisturbed: bool,
    ) -> None:
        """Forks a spawner; `landlock_abi` 0 leaves it unconfined. `streams` are those of the first run."""
        self.folder = folder
        self.memory_bytes = memory_bytes
        self.output_bytes = rlimits.allowed(resource.RLIMIT_FSIZE, output_bytes + 1) - 1
        self.readable = (*reads, *landlock.readable_paths(reads)) if landlock_abi else ()
        self.warm = bool(warm_argv)
        self.channel, far_end = Channel.pair()
        self.pid = os.fork()
        if self.pid == 0:
            channel = Channel(far_end)
            try:
                self._settle(channel, streams, environment)
                listeners = []
                if landlock_abi:
                    kernel.drop_privileges()
                    landlock.restrict(landlock_abi, folder, [*reads, _HERE] if warm_argv else reads, hidden)
                    listeners.append(seccomp.install(landlock_abi, builds, undisturbed))
                channel.send(None, listeners)
                for listener in listeners:
                    os.close(listener)
                if warm_argv:
                    _become_interpreter(channel, warm_argv, preload)
                spawner.serve(channel, folder, spawner.execute)
            except BaseException as error:
                is_busy = isinstance(error, OSError) and error.errno == errno.EBUSY
                channel.send(f"cannot set up the sandbox: {_BENEATH_A_SUPERVISOR if is_busy else error}")
            finally:
                os._exit(1)
        os.close(far_end)
        failure, listeners = self.channel.receive()
        self.listener = Listener(listeners[0]) if listeners else None
        if failure:
            self.close()
            raise StartError(failure)

    def close(self) -> None:
        os.kill(self.pid, _signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.channel.close()
        if self.listener:
            os.close(self.listener.descriptor)

    def _settle(self, channel: Channel, streams: list[int], environment: dict[str, str]) -> None:
        if sys.platform == "linux":
            kernel.die_with_parent()
            kernel.fix_addresses()
        os.setsid()
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGTERM, _signal.SIGHUP, _signal.SIGINT):
            _signal.signal(number, _signal.SIG_DFL)
        # An interpreter sets up its standard streams by what kind of file they are.
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
        close_all_but(channel.descriptor)
        os.chdir(self.folder)
        os.umask(0o022)
        os.environ.clear()
        os.environ.update(environment, HOME=self.folder, TMPDIR=self.folder)
        rlimits.set_for_program(self.memory_bytes, self.output_bytes)


def close_all_but(descriptor: int) -> None:
    """Closes every file but this one and the standard streams."""
    highest = max(map(int, os.listdir("/dev/fd")))
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, highest + 1)


def _become_interpreter(channel: Channel, argv: list[str], preload: list[str]) -> None:
    os.set_inheritable(channel.descriptor, True)
    os.environ["PYTHONPATH"] = os.path.join(_HERE, "warm")
    os.environ["JUDGE_SPAWNER"] = " ".join([str(channel.descriptor), *preload])
    os.execv(argv[0], argv)
