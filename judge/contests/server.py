"""The HTTP server to which the extension posts.

Any web page can make a browser send requests to a loopback port, so three headers are checked. A page
cannot send `application/json` without first asking, and it is never answered. The browser names the page in
`Origin`. A page that has pointed its own domain at this machine still has that domain in `Host`.
"""

import re
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from queue import SimpleQueue
from socketserver import ThreadingTCPServer
from threading import Lock

from judge.contests.companion import Task, read_task, save_task
from judge.contests.events import Arrival, Refusal
from judge.model.errors import JudgeError, describe_error
from judge.model.limits import MIB, format_size

LARGEST_POST = 16 * MIB
_LOOPBACK_HOST = re.compile(r"(?i)(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_EXTENSION_ORIGIN = re.compile(r"(chrome|moz|safari-web)-extension://[\w-]+")


class _BadRequest(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Server(ThreadingTCPServer):
    """Each connection has a thread, since a browser may open one and send nothing."""

    allow_reuse_address = True
    daemon_threads = True
    # The problems of a contest can come all at once.
    request_queue_size = 128

    def __init__(self, port: int, problems: Path) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.events: SimpleQueue[Arrival | Refusal] = SimpleQueue()
        self.problems = problems
        self.received: Counter[str] = Counter()
        self.saving = Lock()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """The base class would print each request."""

    def do_POST(self) -> None:
        try:
            # The body is read first, as closing on unread data can cost the sender our reply.
            body = self._read_body()
            self._check_sender()
            self._save(read_task(body))
        except _BadRequest as refused:
            self._refuse(refused.status, str(refused))
        except JudgeError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))

    def _save(self, task: Task) -> None:
        """The reply comes before the event, with which the listener may end."""
        server = self.server
        with server.saving:
            try:
                arrival = save_task(task, server.problems)
            except (JudgeError, OSError) as error:
                raise _BadRequest(HTTPStatus.INTERNAL_SERVER_ERROR, describe_error(error)) from None
            self._reply(HTTPStatus.OK)
            server.received[task.contest] += 1
            position = min(server.received[task.contest], task.contest_size)
            server.events.put(arrival._replace(position=position, contest_size=task.contest_size))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._reply(status)
        self.server.events.put(Refusal(reason))

    def _reply(self, status: HTTPStatus) -> None:
        with suppress(OSError):  # The sender may have left.
            self.send_response(status)
            self.send_header("Content-Length", "0")
            self.end_headers()

    def _read_body(self) -> bytes:
        length = self.headers.get("Content-Length", "").strip()
        if not re.fullmatch(r"[0-9]{1,18}", length):
            raise _BadRequest(HTTPStatus.LENGTH_REQUIRED, "the post has no valid Content-Length")
        if int(length) > LARGEST_POST:
            reason = f"the post is larger than {format_size(LARGEST_POST)}, which is the limit"
            raise _BadRequest(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        return self.rfile.read(int(length))

    def _check_sender(self) -> None:
        for host in self.headers.get_all("Host", [""]):
            if not _LOOPBACK_HOST.fullmatch(host.strip()):
                raise _BadRequest(HTTPStatus.FORBIDDEN, f"the Host '{host[:80]}' is not localhost")
        for origin in self.headers.get_all("Origin", []):
            if not _EXTENSION_ORIGIN.fullmatch(origin.strip()):
                raise _BadRequest(
                    HTTPStatus.FORBIDDEN, f"the Origin '{origin[:80]}' is not a browser extension"
                )
        if self.headers.get_content_type() != "application/json":
            raise _BadRequest(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "the Content-Type is not application/json")
