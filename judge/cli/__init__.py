"""One module for each command: parse, call, print. This one only starts them, and imports next to nothing."""

import gc
import sys

_RUNS_PROGRAMS = ("run", "grade", "add", "generate", "stress", "verify", "doctor")


def main() -> int:
    # Imports make many objects and no garbage.
    gc.disable()
    arguments = sys.argv[1:]
    launcher = None
    try:
        if arguments and arguments[0] in _RUNS_PROGRAMS:
            from judge.sandbox.launcher import Launcher, sandbox_wanted

            # It boots on another core while this process imports the rest.
            try:  # noqa: SIM105
                launcher = Launcher(sandbox_wanted("--no-sandbox" not in arguments))
            except OSError:
                pass  # The pool meets the same fault, and reports it.
        from judge.cli.dispatch import dispatch

        return dispatch(arguments, launcher)
    except KeyboardInterrupt:
        return 130
    finally:
        if launcher:
            launcher.close()
        gc.freeze()  # Spares the interpreter a last collection.
