"""A launcher that the command starts before anything else, so that it boots while the judge imports."""

from judge.sandbox.launcher import Launcher

_started: list[Launcher] = []


def start_launcher(sandbox: bool) -> None:
    try:  # noqa: SIM105
        _started.append(Launcher(sandbox))
    except OSError:
        pass  # The pool meets the same fault, and reports it.


def take_launcher(sandbox: bool) -> Launcher:
    if _started and _started[0].confined == sandbox:
        return _started.pop()
    return Launcher(sandbox)


def close_unused_launcher() -> None:
    if _started:
        _started.pop().close()
