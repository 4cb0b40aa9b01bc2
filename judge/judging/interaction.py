"""A solution and an interactor talking through two pipes.

A rejection counts when the interactor came to it from what the solution said. If it came only once the
solution's output had ended, a crash or a timeout is the cause. So when a solution fails, the end of its
output is held back until the interactor has dealt with the rest, and no verdict hangs on who exits first.
"""

import fcntl
import os
import select
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import BinaryIO, NamedTuple

from judge.checkers.protocols import Ruling
from judge.judging.referee import Referee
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
    worker: Worker, solution: Invocation, referee: Referee, referee_files: Mapping[str, FileContent]
) -> Interaction:
    player, interactor = worker.runner, worker.partner
    player.partner, interactor.partner = interactor, player
    with worker.together(), ExitStack() as stack:
        # The reading ends stay open here, so that neither side dies of SIGPIPE when the other leaves.
        (to_player, from_interactor), (to_interactor, from_player) = (_pipe(stack), _pipe(stack))
        referee.folder = worker.start(
            interactor, referee.invocation(referee_files), to_interactor, from_interactor
        )
        from_interactor.close()
        stack.callback(interactor.abandon)
        worker.start(player, solution, to_player, from_player, reports_closing=referee.sees_closing)
        stack.callback(player.abandon)

        while (first := _wait([player, interactor])) is player and player.closed_its_output():
            from_player.close()
        if first is interactor:
            ruling = referee.rule(interactor.finish())
            if ruling.verdict is not Verdict.AC:
                player.stop()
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


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reader, writer = os.pipe()
    with suppress(AttributeError, OSError):
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return stack.enter_context(open(reader, "rb", 0)), stack.enter_context(open(writer, "wb", 0))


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
