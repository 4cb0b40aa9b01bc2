"""A solution and an interactor talking through two pipes.

A rejection counts when the interactor came to it from what the solution said. If it came only once the
solution's output had ended, a crash or a timeout is the cause. So when a solution fails, the end of its
output is held back until the interactor has dealt with the rest, and no verdict hangs on who exits first.
"""

import fcntl
import os
import select
import sys
import termios
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from threading import Thread
from typing import BinaryIO, NamedTuple

from judge.checkers.protocols import Ruling
from judge.judging.referee import Referee
from judge.judging.transcript import Transcript
from judge.model.cause import Speaker
from judge.model.execution import Execution
from judge.model.verdict import Verdict
from judge.running.runs import FileContent, Invocation
from judge.running.worker import Worker
from judge.sandbox.runner import Runner

_PIPE_BYTES = 1 << 20


class Interaction(NamedTuple):
    execution: Execution
    ruling: Ruling
    ruling_stands: bool
    """Whether the ruling holds whatever became of the solution."""


def interact(
    worker: Worker,
    solution: Invocation,
    referee: Referee,
    referee_files: Mapping[str, FileContent],
    transcript: Transcript | None = None,
) -> Interaction:
    """Keeping a `transcript` slows each turn, so a run that is timed keeps none."""
    player, interactor = worker.runner, worker.partner
    player.partner, interactor.partner = interactor, player
    with worker.together(), ExitStack() as stack:
        # The reading ends stay open here, so that neither side dies of SIGPIPE when the other leaves.
        to_player, from_interactor = _channel(stack, "interactor", transcript)
        to_interactor, from_player = _channel(stack, "solution", transcript)
        invocation = referee.invocation(referee_files)
        referee.folder = invocation.start(interactor, to_interactor, from_interactor, reports_closing=True)
        # The end of the solution's input is held back, so that a rejected one is stopped before it can crash.
        if not interactor.can_report_closing:
            from_interactor.close()
        stack.callback(interactor.abandon)
        solution.start(player, to_player, from_player, reports_closing=referee.sees_closing)
        stack.callback(player.abandon)

        while (first := _wait([player, interactor])).closed_its_output():
            (from_player if first is player else from_interactor).close()
        if first is interactor:
            ruling = referee.rule(interactor.finish())
            if ruling.verdict is Verdict.AC:
                from_interactor.close()
            else:
                player.stop()
                if transcript:
                    transcript.interactor_left(_unread_bytes(to_interactor))
            while _wait([player], drain=to_interactor.fileno()) and player.closed_its_output():
                pass
            return Interaction(player.finish(), ruling, ruling.verdict is not Verdict.AC)

        execution = player.finish()
        if execution.succeeded:
            from_player.close()
        else:
            interactor.stop_when_idle()
        _wait([interactor], drain=to_player.fileno())
        ended = interactor.finish()
        if ended.exceeded == "idle":
            return Interaction(execution, Ruling(Verdict.WA), False)
        ruling = referee.rule(ended)
        # Having read the end of the output, it may have failed only because of that.
        saw_the_end = from_player.closed and not execution.succeeded
        return Interaction(execution, ruling, ruling.verdict is not Verdict.AC and not saw_the_end)


def _channel(stack: ExitStack, speaker: Speaker, transcript: Transcript | None) -> tuple[BinaryIO, BinaryIO]:
    """Returns the ends at which one side's words are read and written."""
    reader, writer = _pipe()
    if transcript:
        heard = reader
        reader, passed_on = _pipe()
        relay = Thread(target=transcript.relay, args=(speaker, heard, passed_on), daemon=True)
        relay.start()
        stack.callback(relay.join)
    return stack.enter_context(reader), stack.enter_context(writer)


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reader, writer = os.pipe()
    with suppress(AttributeError, OSError):
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return open(reader, "rb", 0), open(writer, "wb", 0)


def _unread_bytes(pipe: BinaryIO) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


def _wait(runners: list[Runner], drain: int | None = None) -> Runner:
    """Returns the first runner with news. What comes to `drain`, for a side that has left, is lost."""
    poller = select.poll()
    for runner in runners:
        poller.register(runner, select.POLLIN)
    if drain is not None:
        poller.register(drain, select.POLLIN)
    while True:
        ready = dict(poller.poll())
        for runner in runners:
            if runner.fileno() in ready:
                return runner
        if drain in ready and not os.read(drain, _PIPE_BYTES):
            poller.unregister(drain)
