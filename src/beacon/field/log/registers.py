"""Small values that every node shares, such as the roster. Concurrent settings of one key converge on one of them."""

import json
from typing import Any

from beacon.field.log.payloads import RegisterSet
from beacon.field.log.store import Log


class Registers:
    """The JSON values under one topic."""

    def __init__(self, log: Log, topic: str) -> None:
        self._log = log
        self._prefix = f"{topic}/"

    def all(self) -> dict[str, Any]:
        """Every key that has a value."""
        with self._log.database.read() as db:
            rows = db.execute(
                "SELECT key, value FROM registers WHERE key >= ?1 AND key < ?1 || char(0x10FFFF) AND value IS NOT NULL",
                (self._prefix,),
            ).fetchall()
        return {row["key"].removeprefix(self._prefix): json.loads(row["value"]) for row in rows}

    def get(self, key: str) -> Any:
        """One value, or `None`."""
        return self._current(key)[1]

    def set(self, key: str, value: Any, by: str | None = None) -> None:
        """Set a value, or remove it with `None`. Setting what is already there writes nothing."""
        with self._log.write():
            version, current = self._current(key)
            if current != value:
                self._log.append(self._prefix + key, RegisterSet(value=value), by, seen=version)

    def _current(self, key: str) -> tuple[int, Any]:
        with self._log.database.read() as db:
            row = db.execute("SELECT seen, value FROM registers WHERE key = ?", (self._prefix + key,)).fetchone()
        return (row["seen"] + 1, json.loads(row["value"] or "null")) if row else (0, None)
