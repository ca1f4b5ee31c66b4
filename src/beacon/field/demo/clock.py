"""The time of an exercise. It is kept in the database, so every process that opens the file tells the same."""

from datetime import datetime

from pydantic import BaseModel

from beacon.field.log.store import Log
from beacon.field.times import Instant

_KEY = "exercise_clock"


class _Setting(BaseModel):
    wall: Instant
    """When the clock was set."""
    shown: Instant
    """What it was set to."""
    rate: float
    until: Instant | None


class ExerciseClock:
    """Stands in for the log's clock, which it follows until it is set."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.wall = log.clock

    def __call__(self) -> datetime:
        setting = self._setting()
        if setting is None:
            return self.wall()
        now = setting.shown + (self.wall() - setting.wall) * setting.rate
        return min(now, setting.until) if setting.until else now

    def set(self, shown: datetime, rate: float = 0, until: datetime | None = None) -> None:
        """Show this time, and run on from it at `rate`, but never past `until`."""
        self._store(_Setting(wall=self.wall(), shown=shown, rate=rate, until=until))

    def allow(self, until: datetime) -> None:
        """Move the limit on. A clock that was held there makes up the time."""
        if setting := self._setting():
            self._store(setting.model_copy(update={"until": until}))

    def unset(self) -> None:
        """Follow the log's own clock again."""
        self._log.set_meta(_KEY, "")

    def _setting(self) -> _Setting | None:
        stored = self._log.meta(_KEY)
        return _Setting.model_validate_json(stored) if stored else None

    def _store(self, setting: _Setting) -> None:
        self._log.set_meta(_KEY, setting.model_dump_json())
