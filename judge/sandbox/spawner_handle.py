"""The launcher's handle on one spawner, and the making of one."""

import _signal  # type: ignore[import-not-found]
import errno
import os
import sys

from judge.sandbox import rlimits, spawner
from judge.sandbox.listener import Listener
from judge.sandbox.messages import Channel, Request, Setup
from judge.sandbox.syscalls import AUDIT_ARCHITECTURES

if sys.platform == "linux":
    from judge.sandbox import kernel, landlock, seccomp

_HERE = os.path.dirname(__file__)
_NEEDS_LINUX = "it needs Linux on x86-64 or AArch64. On a Mac, use a Linux virtual machine or container"
_NEEDS_PROC = "it needs a kernel with CONFIG_PROC_CHILDREN, and /proc mounted"
_NEEDS_LANDLOCK = (
    "it needs Landlock: Linux 5.13 or later, with 'landlock' in the lsm= boot option. "
    "On WSL, run 'wsl --update'. In a container, use Docker 23 or later, and not gVisor"
)
_BENEATH_A_SUPERVISOR = (
    "another program already supervises this one's system calls. On WSL that is mirrored networking: "
    "set networkingMode=nat in .wslconfig, and run 'wsl --shutdown'. In a container, turn off the "
    "interception of system calls"
)


class StartError(Exception):
    """The program was never started, and is not to blame."""

    def __init__(self, reason: str, tag: str = "not_started") -> None:
        super().__init__(reason)
        self.tag = tag


class SpawnerHandle:
    def __init__(self, setup: Setup, streams: list[int], highest_abi: int | None) -> None:
        """Forks a spawner, unconfined if `highest_abi` is None. `streams` are those of its first run."""
        self.setup = setup
        self.is_ready = False
        self.channel, far_end = Channel.pair()
        self.pid = os.fork()
        if self.pid == 0:
            _become_spawner(Channel(far_end), setup, streams, highest_abi)
        os.close(far_end)
        tag, fields, files = self.channel.receive()
        self.listener = Listener(files[0]) if files else None
        if tag != "confined":
            self.close()
            raise StartError(fields["reason"], tag)
        self.readable: tuple[str, ...] = ()
        """What it may read, both as that is named and as it really is."""
        if self.listener:
            self.landlock_abi = min(landlock.version(), highest_abi or 0)
            reads = (*setup["reads"], _HERE)
            self.readable = (*reads, *landlock.SYSTEM_PATHS.split(), *landlock.readable_paths(reads))

    def close(self) -> None:
        os.kill(self.pid, _signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.channel.close()
        if self.listener:
            os.close(self.listener.descriptor)


def program_environment(folder: str) -> dict[str, str]:
    return {"HOME": folder, "TMPDIR": folder}


def close_all_but(descriptor: int) -> None:
    """Closes every file but this one and the standard streams."""
    highest = max(map(int, os.listdir("/dev/fd")))
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, highest + 1)


def _become_spawner(channel: Channel, setup: Setup, streams: list[int], highest_abi: int | None) -> None:
    """Runs in the child of the fork, and never returns."""
    try:
        _set_surroundings(channel, setup, streams)
        shell = rlimits.set_for_program(setup["stack_for_bytes"])
        if highest_abi is None:
            channel.send("confined")
        else:
            listener = _confine(setup, highest_abi)
            channel.send("confined", files=[listener])
            os.close(listener)
        folder = setup["folder"]
        fixed = setup["environment"] | program_environment(folder)
        if setup["warm"]:
            os.set_inheritable(channel.descriptor, True)
            fixed |= {"PYTHONPATH": os.path.join(_HERE, "warm"), "PYTHONSAFEPATH": "1"}
            fixed["JUDGE_SPAWNER"] = " ".join([str(channel.descriptor), *setup["preload"]])
            os.execve(setup["argv"][0], setup["argv"], fixed)

        def spawn(run: Request, files: list[int]) -> int:
            os.chdir(folder)
            argv, environment = shell + run["argv"], fixed | run["environment"]
            actions = [(os.POSIX_SPAWN_DUP2, file, standard) for standard, file in enumerate(files)]
            return os.posix_spawn(argv[0], argv, environment, file_actions=actions, setpgroup=0)

        spawner.serve(channel, spawn)
    except StartError as error:
        channel.send("no_sandbox", {"reason": str(error)})
    except BaseException as error:
        channel.send("not_started", {"reason": f"cannot start the program: {error}"})
    finally:
        os._exit(1)


def _set_surroundings(channel: Channel, setup: Setup, streams: list[int]) -> None:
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
    os.chdir(setup["folder"])
    os.umask(0o022)
    if not setup["warm"]:
        rlimits.limit_output(setup["output_bytes"])


def _confine(setup: Setup, highest_abi: int) -> int:
    """Returns the filter's listener. Raises StartError, with what the host lacks."""
    if sys.platform != "linux" or os.uname().machine not in AUDIT_ARCHITECTURES:
        raise StartError(_NEEDS_LINUX)
    if not os.path.exists("/proc/thread-self/children"):
        raise StartError(_NEEDS_PROC)
    if setup["hides_sizes"] and not kernel.may_read_children():
        raise StartError("it needs the sysctl kernel.yama.ptrace_scope to be 0 or 1")
    abi = min(landlock.version(), highest_abi)
    if not abi:
        raise StartError(_NEEDS_LANDLOCK)
    reads = (*setup["reads"], setup["built_in"], _HERE) if setup["warm"] else setup["reads"]
    try:
        kernel.drop_privileges()
        landlock.restrict(abi, setup["folder"], reads, setup["hidden"])
        builds = setup["builds"] and not setup["warm"]
        return seccomp.install(abi, builds, setup["undisturbed"], setup["hides_sizes"])
    except OSError as error:
        raise StartError(_BENEATH_A_SUPERVISOR if error.errno == errno.EBUSY else str(error)) from None
