"""`quota.json`: an estimate of what each tool has left today, and what the tools themselves have said."""

from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, BeforeValidator, Field

from beacon.ship.config import Complexity
from beacon.ship.stored import Versioned, load, now, save

UNKNOWN = -1
_COSTS: Mapping[Complexity, int] = {"simple": 3, "medium": 8, "complex": 15}


class Allowance(Versioned):
    """One tool's entry. `reset_date` is the UTC day that it is about."""

    quota_pct: int = UNKNOWN
    dispatches: int = 0
    reset_date: Annotated[date, BeforeValidator(lambda given: str(given)[:10])] = Field(
        default_factory=lambda: now().date()
    )
    exhausted: bool = False
    resting_until: AwareDatetime | None = None


class Quota:
    """The file is read each time, so that a person can correct it while Beacon runs."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def left(self, tool: str, metered: bool) -> int:
        """A percentage, or `UNKNOWN`."""
        entry = self._today().get(tool)
        if entry is None:
            return 100 if metered else UNKNOWN
        return 0 if entry.exhausted or (entry.resting_until and entry.resting_until > now()) else entry.quota_pct

    def charge(self, tool: str, complexity: Complexity) -> None:
        entries = self._today(repair=True)
        entry = entries.setdefault(tool, Allowance(quota_pct=100))
        entry.dispatches += 1
        if entry.quota_pct != UNKNOWN:
            entry.quota_pct = max(entry.quota_pct - _COSTS[complexity], 0)
        save(self._path, entries)

    def rest(self, tool: str, metered: bool, rest_ms: int) -> None:
        """Leave a tool alone for a while, since it has said that it is out of quota."""
        entries = self._today(repair=True)
        entry = entries.setdefault(tool, Allowance(quota_pct=100 if metered else UNKNOWN))
        entry.resting_until = now() + timedelta(milliseconds=rest_ms)
        save(self._path, entries)

    def _today(self, *, repair: bool = False) -> dict[str, Allowance]:
        entries = load(self._path, dict[str, Allowance], repair=repair) or {}
        today = now().date()
        return {tool: one for tool, one in entries.items() if one.reset_date >= today}
