"""Taking problems from a browser."""

from collections.abc import Generator
from threading import Thread

from judge.contests.events import Arrival, Event, Listening
from judge.contests.server import Server
from judge.formats.locating import folder_for_new_problems
from judge.model.errors import JudgeError, describe_error

DEFAULT_PORT = 27121


def listen(*, port: int = DEFAULT_PORT, once: bool = False) -> Generator[Event, None, None]:
    """As `judge listen`. It yields what happens, until it is closed or, with `once`, a contest is whole."""
    if not 0 <= port <= 65535:
        raise JudgeError("the port must be from 0 to 65535")
    folder = folder_for_new_problems()
    try:
        server = Server(port, folder)
    except OSError as error:
        raise JudgeError(
            f"cannot listen on port {port}: {describe_error(error)}. If cph or another judge has it, close "
            "that, or give --port and add the same port in Competitive Companion's options."
        ) from None
    with server:
        Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield Listening(server.server_address[1], folder)
            while True:
                event = server.events.get()
                yield event
                if once and isinstance(event, Arrival) and event.position == event.contest_size:
                    return
        finally:
            server.shutdown()
