"""Playing the script into a database, through the same desk as any other message."""

import logging
import time
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from beacon.core.errors import Conflict, InvalidInput
from beacon.field.background import Worker
from beacon.field.demo.script import Cue, Script
from beacon.field.demo.stagehand import Stagehand
from beacon.field.intake.desk import Reply
from beacon.field.log.records import View
from beacon.field.log.store import Log
from beacon.field.times import Instant

DEFAULT_SPEED = 30.0
MAX_SPEED = 100_000.0
TICK_S = 0.1
RETRY_S = 5.0
LEAST_JUMP = timedelta(seconds=5)

_KEY = "exercise"

logger = logging.getLogger(__name__)

Playback = Literal["playing", "paused", "stopped", "finished"]


class ExerciseStatus(View):
    """Where the playback stands."""

    state: Playback | Literal["unavailable"]
    """`paused` holds the clock too; when `stopped` or `finished` it keeps real time. `unavailable`: a real database."""
    now: datetime
    """The node's clock."""
    clock_rate: float = 1
    """Seconds that the clock gains in one real second at present."""
    speed: float = DEFAULT_SPEED
    """The rate while playing."""
    can_reset: bool = False
    title: str | None = None
    situation: str | None = None
    elapsed_hours: float = 0
    total_hours: float = 0
    messages_played: int = 0
    messages_total: int = 0
    next_message_at: datetime | None = None


class _Progress(BaseModel):
    state: Playback
    speed: float
    start: Instant
    """The clock's time at the script's hour zero."""
    played: timedelta
    """Every cue up to here has been performed."""


class Exercise:
    """The playback. Its state is in the database, so any process can steer it; the one that runs the services plays.

    The clock never passes a cue that has not been performed, so each is logged at its own time, at any speed.
    """

    def __init__(self, log: Log, stagehand: Stagehand) -> None:
        self._log = log
        self._stagehand = stagehand
        self._clock = log.clock
        self._worker = Worker("exercise", self._watch)

    @cached_property
    def script(self) -> Script:
        """The story."""
        return Script.load()

    def status(self) -> ExerciseStatus:
        """Where the playback stands."""
        with self._log.database.read():
            now, progress, mode = self._clock(), self._progress(), self._log.mode
        if mode == "real":
            return ExerciseStatus(state="unavailable", now=now)
        progress = progress or _Progress(state="stopped", speed=DEFAULT_SPEED, start=now, played=timedelta())
        elapsed = now - progress.start if progress.state == "playing" else progress.played
        to_come = [message.at for message in self.script.messages if message.at > progress.played]
        return ExerciseStatus(
            state=progress.state,
            now=now,
            clock_rate=_rate(progress),
            speed=progress.speed,
            can_reset=mode == "demo",
            title=self.script.title,
            situation=self.script.situation,
            elapsed_hours=elapsed / timedelta(hours=1),
            total_hours=self.script.ends_at / timedelta(hours=1),
            messages_played=len(self.script.messages) - len(to_come),
            messages_total=len(self.script.messages),
            next_message_at=now - elapsed + min(to_come) if to_come and progress.state != "stopped" else None,
        )

    def seed(self) -> ExerciseStatus:
        """Make the database an exercise one, and play the script up to its opening. Doing that again adds nothing."""
        with self._log.write():
            self._log.make_exercise()
            if self._progress() is None:
                self.halt()
                self._clock.unset()
            return self.status()

    def play(self, speed: float | None = None) -> ExerciseStatus:
        """Play on, at a new speed if one is given."""
        if speed is not None and not 0 < speed <= MAX_SPEED:
            raise InvalidInput(f"speed: give a number above 0 and up to {MAX_SPEED:,.0f}")
        return self._steer("playing", speed)

    def pause(self) -> ExerciseStatus:
        """Hold the script and the clock."""
        return self._steer("paused")

    def halt(self) -> ExerciseStatus:
        """Hold the script, and let the clock keep real time."""
        return self._steer("stopped")

    def reset(self) -> ExerciseStatus:
        """Empty a demo database and play it up to the opening again, paused."""
        with self._log.write():
            self._log.erase()
            before = self._progress()
            self._store(self._open(self._clock.wall(), before.speed if before else DEFAULT_SPEED))
            return self.pause()

    def skip(self) -> Reply:
        """Move on to the next message at once."""
        with self._log.write():
            progress = self._held()
            cue = next((cue for cue in self.script.cues if cue.at > progress.played and not cue.act), None)
            if cue is None:
                raise Conflict("the script has no message left: reset the exercise to play it again")
            self._play_to(progress, cue.at)
            self._release(progress)
            return self._stagehand.reply_to(cue)

    def require_fiction(self) -> None:
        """Refuse to go on with a real database."""
        if not self._log.exercise:
            raise Conflict("this database is a real one, and takes no fictional reports: run `beacon demo` instead")

    def advance(self) -> None:
        """Perform whatever the clock has reached. The service calls this; so may whoever runs none."""
        while self._due() and not self._worker.stopped:
            with self._log.write():
                if not (progress := self._due()):
                    return
                at = self._next_cue(progress)
                for cue in self._cues(progress, at):
                    self._stagehand.perform(cue, self.script.role)
                progress.played = at
                if at < self.script.ends_at:
                    self._clock.allow(progress.start + self._next_cue(progress))
                    self._store(progress)
                else:
                    self._release(progress)

    def start(self) -> None:
        """Begin to watch the clock."""
        self._worker.start()

    def stop(self) -> None:
        """End the watch. With nobody left to play it, the exercise falls back to real time."""
        self._worker.stop()
        if (progress := self._progress()) and progress.state in ("playing", "paused"):
            self.halt()

    def _watch(self) -> None:
        zero = self._wall_at_zero()
        while not self._worker.stopped:
            self._worker.pause(TICK_S)
            try:
                earlier, zero = zero, self._wall_at_zero()
                if abs(zero - earlier) > LEAST_JUMP:
                    self._clock.pass_over(zero - earlier)
                self.advance()
            except Exception:
                logger.exception("the exercise could not go on, and will try again")
                self._worker.pause(RETRY_S)

    def _wall_at_zero(self) -> datetime:
        """This moves only when the wall clock jumps, or the machine has slept."""
        return self._clock.wall() - timedelta(seconds=time.monotonic())

    def _steer(self, state: Playback, speed: float | None = None) -> ExerciseStatus:
        with self._log.write():
            progress = self._held()
            progress.state, progress.speed = state, speed or progress.speed
            self._release(progress)
            return self.status()

    def _held(self) -> _Progress:
        """The progress at this instant, with the clock standing there. `_release` lets it go."""
        self.require_fiction()
        now, progress = self._clock(), self._progress()
        if progress is None:
            return self._open(now, DEFAULT_SPEED)
        if progress.state != "playing":
            progress.start = now - progress.played
        self._play_to(progress, now - progress.start)
        return progress

    def _release(self, progress: _Progress) -> None:
        if progress.played >= self.script.ends_at:
            progress.state = "finished"
        until = progress.start + self._next_cue(progress) if progress.state == "playing" else None
        self._clock.set(progress.start + progress.played, _rate(progress), until)
        self._store(progress)

    def _open(self, now: datetime, speed: float) -> _Progress:
        progress = _Progress(state="stopped", speed=speed, start=now - self.script.opens_at, played=timedelta())
        self._clock.set(progress.start)
        self._stagehand.set_scene(self.script, replace_roads=self._log.mode == "demo")
        self._play_to(progress, self.script.opens_at)
        return progress

    def _play_to(self, progress: _Progress, end: timedelta) -> None:
        for cue in self._cues(progress, end):
            self._clock.set(progress.start + cue.at)
            self._stagehand.perform(cue, self.script.role)
        progress.played = max(progress.played, end)
        self._clock.set(progress.start + progress.played)

    def _cues(self, progress: _Progress, end: timedelta) -> list[Cue]:
        return [cue for cue in self.script.cues if progress.played < cue.at <= end]

    def _next_cue(self, progress: _Progress) -> timedelta:
        return next((cue.at for cue in self.script.cues if cue.at > progress.played), self.script.ends_at)

    def _due(self) -> _Progress | None:
        progress = self._progress()
        if progress and progress.state == "playing" and self._clock() >= progress.start + self._next_cue(progress):
            return progress
        return None

    def _progress(self) -> _Progress | None:
        stored = self._log.meta(_KEY)
        return _Progress.model_validate_json(stored) if stored else None

    def _store(self, progress: _Progress) -> None:
        self._log.set_meta(_KEY, progress.model_dump_json())


def _rate(progress: _Progress) -> float:
    return {"playing": progress.speed, "paused": 0}.get(progress.state, 1)
