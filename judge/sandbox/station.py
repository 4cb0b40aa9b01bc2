"""The launcher's handle on one spawner, and the making of one."""

import _signal  # type: ignore[import-not-found]
import os
import resource
import sys

from judge.sandbox import spawner
from judge.sandbox.messages import Channel

if sys.platform == "linux":
    from judge.sandbox import kernel, landlock, seccomp

_HERE = os.path.dirname(__file__)
_OPEN_FILES = 512
# So that a runaway recursion passes the memory limit before it meets the end of its stack.
_STACK_BEYOND_LIMIT = 16 << 20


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
        shares_memory: bool,
    ) -> None:
        """Forks a spawner; `landlock_abi` 0 leaves it unconfined. `streams` are those of the first run."""
        self.folder = folder
        self.memory_bytes = memory_bytes
        self.output_bytes = output_bytes
        self.warm = bool(warm_argv)
        self.channel, far_end = Channel.pair()
        self.pid = os.fork()
        if self.pid == 0:
            channel = Channel(far_end)
            try:
                self._settle(channel, streams, environment)
                listeners = []
                if landlock_abi and shares_memory:
                    try:  # noqa: SIM105
                        kernel.show_as_shared_memory(folder)
                    except OSError:
                        pass  # Then /dev/shm stays closed, like any other folder.
                if landlock_abi:
                    kernel.drop_privileges()
                    landlock.restrict(landlock_abi, folder, [*reads, _HERE] if warm_argv else reads, hidden)
                    listeners.append(seccomp.install(builds))
                channel.send(None, listeners)
                for listener in listeners:
                    os.close(listener)
                if warm_argv:
                    _become_interpreter(channel, warm_argv, preload)
                spawner.serve(channel, folder, spawner.execute)
            except BaseException as error:
                channel.send(f"cannot set up the sandbox: {error}")
            finally:
                os._exit(1)
        os.close(far_end)
        failure, listeners = self.channel.receive()
        self.listener = seccomp.Listener(listeners[0]) if listeners else None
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
        _cap(resource.RLIMIT_CORE, 0)
        _cap(resource.RLIMIT_FSIZE, self.output_bytes + 1)
        _cap(resource.RLIMIT_NOFILE, _OPEN_FILES)
        # Each thread reserves a stack of this size too, which the kernel refuses beyond the machine's memory.
        machine_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        stack_bytes = min(self.memory_bytes + _STACK_BEYOND_LIMIT, machine_bytes // 2)
        _cap(resource.RLIMIT_STACK, stack_bytes & -(1 << 16), may_be_raised=True)


def close_all_but(descriptor: int) -> None:
    """Closes every file but this one and the standard streams."""
    highest = max(map(int, os.listdir("/dev/fd")))
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, highest + 1)


def _cap(limit: int, value: int, may_be_raised: bool = False) -> None:
    hard = resource.getrlimit(limit)[1]
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(limit, (value, hard if may_be_raised else value))


def _become_interpreter(channel: Channel, argv: list[str], preload: list[str]) -> None:
    os.set_inheritable(channel.descriptor, True)
    os.environ["PYTHONPATH"] = os.path.join(_HERE, "warm")
    os.environ["JUDGE_SPAWNER"] = " ".join([str(channel.descriptor), *preload])
    os.execv(argv[0], argv)
