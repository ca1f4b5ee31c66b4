"""The state machine.

    unclaimed -> claimed -> running -> verifying -> approved -> merged
        ^                      |           |           |
        +----------------------+-----------+-----------+------> blocked
                      a failure; the last one blocks

The dispatcher claims an issue. From there each state has one step, whose result says where the issue goes. The state
is saved after every step, and every step can be run again, so a restart simply carries on.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from beacon.core.errors import BeaconError, StorageError
from beacon.core.text import counted
from beacon.ship.context import Context
from beacon.ship.replies import Unreachable
from beacon.ship.state import Attempt, Record, Stage
from beacon.ship.steps.finish import clean_up, explain
from beacon.ship.steps.land import land
from beacon.ship.steps.results import Fail, Move, Result, Settled, Wait
from beacon.ship.steps.verify import verify
from beacon.ship.steps.work import attend, prepare

Step = Callable[[Context, Record], Awaitable[Result]]

STEPS: Mapping[Stage, Step] = {
    Stage.CLAIMED: prepare,
    Stage.RUNNING: attend,
    Stage.VERIFYING: verify,
    Stage.APPROVED: land,
    Stage.MERGED: clean_up,
    Stage.BLOCKED: explain,
}

OUTAGE_S = 30
"""How long a forge can be out of reach before waiting for it counts as being idle."""
_MOST_ERRORS = 3
_MOST_FINDINGS = 6000
_MOST_REASON = 1000


class Machine:
    """Keeps one task going for each issue that has a step to take."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._resting: set[int] = set()
        self._alarms: dict[int, asyncio.Event] = {}

    @property
    def busy(self) -> set[int]:
        """The issues that are moving, or waiting for something that is."""
        return self._tasks.keys() - self._resting

    @property
    def seats_taken(self) -> int:
        """How many issues have an agent, a reviewer or an advisor, or are about to."""
        seated = (Stage.CLAIMED, Stage.RUNNING, Stage.VERIFYING)
        return sum(self._context.state.issues[number].state in seated for number in self.busy)

    def turn(self) -> None:
        """Collect the tasks that have ended, and start those that are due."""
        for number, task in list(self._tasks.items()):
            if task.done():
                self._tasks.pop(number).result()
        for number, record in self._context.state.issues.items():
            if number not in self._tasks and self._step(record):
                self._resting.discard(number)
                self._tasks[number] = asyncio.create_task(self._drive(record))
                self._tasks[number].add_done_callback(lambda _: self._context.changed.set())

    async def halt(self, *numbers: int) -> None:
        """Cut these issues' steps short. Their agents go on, and the next turn takes them up again."""
        tasks = [self._tasks.pop(number) for number in numbers if number in self._tasks]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def wake(self, number: int) -> None:
        """End an issue's wait early."""
        if number in self._alarms:
            self._alarms[number].set()
            self._resting.discard(number)

    def _step(self, record: Record) -> Step | None:
        # The agent of an issue that is skipped may finish, but nothing comes of it.
        if record.state is not Stage.RUNNING and not record.finished and self._context.backlog.objection(record.number):
            return None
        return None if record.settled else STEPS.get(record.state)

    async def _drive(self, record: Record) -> None:
        context = self._context
        errors, since, reached = 0, time.monotonic(), time.monotonic()
        while step := self._step(record):
            try:
                result = await step(context, record)
            except StorageError:
                raise
            except Unreachable as error:
                result = Wait(str(error), idle=time.monotonic() - reached > OUTAGE_S)
            except (BeaconError, OSError) as error:
                errors += 1
                lasting = errors >= _MOST_ERRORS
                blocks = lasting and not record.finished
                result = Move(Stage.BLOCKED, str(error)) if blocks else Wait(str(error), idle=lasting)
            else:
                errors, reached = 0, time.monotonic()
            self._resting.discard(record.number)
            self._apply(record, result)
            if isinstance(result, Wait):
                await self._wait(record, result, time.monotonic() - since)
            else:
                errors, since = 0, time.monotonic()

    async def _wait(self, record: Record, wait: Wait, waited_s: float) -> None:
        """Look again soon at first, and then less and less often."""
        poll_s = self._context.config.poll_ms / 1000
        alarm = self._alarms[record.number] = asyncio.Event()
        if wait.idle:
            self._resting.add(record.number)
        with suppress(TimeoutError):
            async with asyncio.timeout(max(poll_s, wait.at_least_s) if wait.idle else min(0.25 + waited_s / 8, poll_s)):
                await alarm.wait()
        del self._alarms[record.number]
        if record.state is not Stage.APPROVED:  # Another look at a pull request is no sign of life.
            self._resting.discard(record.number)

    def _apply(self, record: Record, result: Result) -> None:
        context = self._context
        match result:
            case Move(to, reason):
                move(context, record, to, reason)
            case Fail(reason, details):
                _fail(context, record, reason, details)
            case Wait(reason) if reason != record.reason and not record.finished:
                record.reason = reason
                context.save()
                context.tell(f"#{record.number} waits: {reason}")
            case Wait(reason, idle=True) if record.finished:
                context.tell(f"#{record.number} is {record.state}, but the forge does not show it yet: {reason}")
            case Settled():
                record.settled = True
                context.save()


def move(context: Context, record: Record, to: Stage, reason: str = "", *, settled: bool = False) -> None:
    """Change an issue's state, for good."""
    record.move(to, context.redact(reason)[:_MOST_REASON], settled=settled)
    if to is Stage.APPROVED:
        record.findings = record.advice = ""
    elif to is Stage.MERGED:
        _note_attempt(record, "merged")
    if record.finished and not settled:
        context.state.count("completed" if to is Stage.MERGED else "blocked")
    context.save()
    if record.reason:
        context.tell(f"#{record.number} {to}: {record.reason}")


def _fail(context: Context, record: Record, reason: str, details: str) -> None:
    record.failures += 1
    record.findings = f"{context.redact(reason)}\n\n{context.redact(details)[-_MOST_FINDINGS:]}".strip()
    _note_attempt(record, context.redact(reason)[:_MOST_REASON])
    context.state.count("failed")
    if record.failures < context.config.max_attempts:
        move(context, record, Stage.UNCLAIMED, reason)
    else:
        move(context, record, Stage.BLOCKED, f"{counted(record.failures, 'attempt')} failed; in the last, {reason}")


def _note_attempt(record: Record, outcome: str) -> None:
    if record.agent:
        record.attempts_history.append(Attempt(attempt=record.attempt, agent=record.agent, outcome=outcome))
