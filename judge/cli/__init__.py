"""One module for each command: parse, call, print. This one only starts them, and imports next to nothing."""

import atexit
import gc
import os
import sys

from judge.running.early import close_unused_launcher, start_launcher
from judge.sandbox.launcher import sandbox_wanted

_RUN_NO_PROGRAMS = ("list", "listen", "show", "merge", "completion")


def program() -> None:
    """Is the whole process. It skips the interpreter's shutdown, which takes 4 ms and has nothing to do."""
    status = main()
    if not atexit._ncallbacks():
        try:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)
        except (AttributeError, OSError):
            pass  # The shutdown meets the same fault, and reports it in the usual way.
    sys.exit(status)


def main() -> int:
    # Imports make many objects and no garbage.
    gc.disable()
    arguments = sys.argv[1:]
    try:
        if arguments and arguments[0].isalpha() and arguments[0] not in _RUN_NO_PROGRAMS:
            start_launcher(sandbox_wanted("--no-sandbox" not in arguments))
        from judge.cli.dispatch import dispatch  # The launcher boots on another core meanwhile.

        return dispatch(arguments)
    except KeyboardInterrupt:
        return 130
    finally:
        close_unused_launcher()
        gc.freeze()  # This spares the interpreter a last collection.
