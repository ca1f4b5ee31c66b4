"""The time that a log keeps. An exercise sets it in the database, so that every process tells the same."""

from collections.abc import Callable
from datetime import datetime, timedelta

from pydantic import BaseModel

from beacon.field.times import Clock, Instant

_KEY = "exercise_clock"


class _Setting(BaseModel):
    wall: Instant
    """When the clock was set."""
    shown: Instant
    """What it was set to."""
    rate: float
    until: Instant | None


class LogClock:
    """Follows the `wall` clock until it is set. That of a real database never is, and does not look."""

    def __init__(
        self, wall: Clock, meta: Callable[[str], str | None], set_meta: Callable[[str, str], None], exercise: bool
    ) -> None:
        self.wall = wall
        self._meta = meta
        self._set_meta = set_meta
        self._may_be_set = exercise

    def __call__(self) -> datetime:
        setting = self._setting()
        if setting is None:
            return self.wall()
        gained_s = (self.wall() - setting.wall).total_seconds() * setting.rate
        if setting.until:  # At speed, a jump of the wall clock could otherwise reach beyond any calendar.
            if gained_s >= (setting.until - setting.shown).total_seconds():
                return setting.until
            gained_s = max(0, gained_s)
        return setting.shown + timedelta(seconds=gained_s)

    def set(self, shown: datetime, rate: float = 0, until: datetime | None = None) -> None:
        """Show this time, and run on from it at `rate`, but never past `until`."""
        self._may_be_set = True
        self._store(_Setting(wall=self.wall(), shown=shown, rate=rate, until=until))

    def allow(self, until: datetime) -> None:
        """Move the limit on. A clock that was held there makes up the time."""
        if setting := self._setting():
            self._store(setting.model_copy(update={"until": until}))

    def pass_over(self, jump: timedelta) -> None:
        """The wall clock has just jumped by so much. A clock that runs towards a limit goes on as if it had not."""
        setting = self._setting()
        if setting and setting.until:
            self._store(setting.model_copy(update={"wall": min(setting.wall + jump, self.wall())}))

    def unset(self) -> None:
        """Follow the wall clock again."""
        self._set_meta(_KEY, "")

    def _setting(self) -> _Setting | None:
        stored = self._may_be_set and self._meta(_KEY)
        return _Setting.model_validate_json(stored) if stored else None

    def _store(self, setting: _Setting) -> None:
        self._set_meta(_KEY, setting.model_dump_json())
