"""The spawners that Python programs share, so that a new program costs only a fork.

Such a spawner is a started interpreter, which may read all builds and write in all working folders. It
never reads what a run is. Its fork does, and narrows its own rights to those of the one program.
"""

import marshal
import os
import resource
import sys

from judge.sandbox import rlimits
from judge.sandbox.messages import Request, Setup
from judge.sandbox.spawner_handle import SpawnerHandle, program_environment

if sys.platform == "linux":
    from judge.sandbox import landlock

_MOST_INTERPRETERS = 6
_SHARED_FIELDS = (
    "environment",
    "preload",
    "preloaded_in",
    "piped",
    "undisturbed",
    "hides_sizes",
    "stack_for_bytes",
    "built_in",
)


class Interpreters:
    def __init__(self, scratch: str, highest_abi: int | None, spawner_pids: set[int]) -> None:
        self._scratch = scratch
        self._highest_abi = highest_abi
        self._spawner_pids = spawner_pids
        self._spawners: dict[str, SpawnerHandle] = {}
        """The most recently used is last."""
        self._keys: dict[str, str] = {}
        self._rulesets: dict[str, int] = {}
        """These two are by a program's working folder."""
        self._real_paths: dict[tuple[str, ...], set[str]] = {}
        self._link, self._linked = f"{scratch}/script.py", ""
        self._order: int | None = None

    def spawner_for(self, setup: Setup, streams: list[int]) -> SpawnerHandle:
        folder = setup["folder"]
        key = self._keys[folder] = self._keys.get(folder) or self._key(setup)
        if key not in self._spawners and len(self._spawners) >= _MOST_INTERPRETERS:
            self._close(next(iter(self._spawners)))
        self._spawners[key] = spawner = self._spawners.pop(key, None) or self._start(setup, streams)
        return spawner

    def start_run(self, spawner: SpawnerHandle, request: Request, streams: list[int]) -> None:
        """The order goes in a file, so that none of it passes through the spawner's memory."""
        setup, script = request["setup"], request["argv"][1]
        if os.path.isabs(script) and script != self._linked:
            os.symlink(script, f"{self._link}.new")
            os.replace(f"{self._link}.new", self._link)
            self._linked = script
        if self._order is None:
            # It keeps its name, or it would count as a file that the run had written and removed.
            self._order = os.open(f"{self._scratch}/order", os.O_RDWR | os.O_CREAT, 0o600)
        environment = program_environment(setup["folder"]) | request["environment"]
        file_bytes = rlimits.allowed(resource.RLIMIT_FSIZE, setup["output_bytes"] + 1)
        order = marshal.dumps((request["argv"], environment, setup["folder"], file_bytes))
        os.pwrite(self._order, order, 0)
        rulesets = [self._ruleset(spawner, setup)] if spawner.listener else []
        spawner.channel.send("start", {"size": len(order)}, [*streams, self._order, *rulesets])

    def retire(self, folder: str, with_spawner: bool = False) -> None:
        key = self._keys.pop(folder, "")
        if folder in self._rulesets:
            os.close(self._rulesets.pop(folder))
        if with_spawner and key in self._spawners:
            self._close(key)

    def close(self) -> None:
        for key in list(self._spawners):
            self._close(key)

    def _close(self, key: str) -> None:
        spawner = self._spawners.pop(key)
        spawner.close()
        if os.path.islink(own_link := spawner.setup["argv"][1]):
            os.unlink(own_link)
        self._spawner_pids.remove(spawner.pid)

    def _key(self, setup: Setup) -> str:
        """Names all that an interpreter takes in as it starts, and all that its own rules depend on."""
        shared, hidden = _toolchain_reads(setup), []
        if self._highest_abi is not None and sys.platform == "linux":
            readable = tuple(f"{path}/" for path in self._readable(shared))
            hidden = [path for path in setup["hidden"] if f"{path}/".startswith(readable)]
        # Packages may have been installed since, or the cache removed.
        stamps = [os.stat(path).st_ctime_ns for path in shared if os.path.exists(path)]
        stamps.append(os.stat(setup["built_in"]).st_ino)
        fields = [value for name, value in setup.items() if name in _SHARED_FIELDS]
        return repr((setup["argv"][0], shared, hidden, stamps, fields))

    def _readable(self, shared: tuple[str, ...]) -> set[str]:
        if shared not in self._real_paths:
            self._real_paths[shared] = landlock.readable_paths(shared)
        return self._real_paths[shared]

    def _start(self, setup: Setup, streams: list[int]) -> SpawnerHandle:
        self._real_paths.clear()
        shared = setup.copy()
        own_link = f"{self._scratch}/{os.urandom(8).hex()}.py"
        shared["folder"], shared["argv"] = self._scratch, (setup["argv"][0], own_link)
        shared["reads"] = _toolchain_reads(setup)
        spawner = SpawnerHandle(shared, streams, self._highest_abi)
        self._spawner_pids.add(spawner.pid)
        return spawner

    def _ruleset(self, spawner: SpawnerHandle, setup: Setup) -> int:
        """A fork has its spawner's rules too, and those keep the hidden paths closed."""
        folder, shared = setup["folder"], spawner.setup["reads"]
        if folder not in self._rulesets:
            readable = self._readable(shared) | set(setup["reads"]).difference(shared)
            self._rulesets[folder] = landlock.new_ruleset(spawner.landlock_abi, folder, readable, ())
        return self._rulesets[folder]


def _toolchain_reads(setup: Setup) -> tuple[str, ...]:
    return tuple(path for path in setup["reads"] if not path.startswith(setup["built_in"]))
