"""Small values that every node shares, such as the roster. Concurrent settings of one key converge on one of them."""

import json
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from beacon.field.log.payloads import RegisterSet
from beacon.field.log.store import Log

T = TypeVar("T")


class Registers(Generic[T]):
    """The values under one topic. One of another shape, from a later release or a faulty node, counts as unset."""

    def __init__(self, log: Log, topic: str, shape: type[T]) -> None:
        self._log = log
        self._prefix = f"{topic}/"
        self._shape = TypeAdapter(shape)

    def all(self) -> dict[str, T]:
        """Every key that has a value."""
        with self._log.database.read() as db:
            rows = db.execute(
                "SELECT key, value FROM registers WHERE key >= ?1 AND key < ?1 || char(0x10FFFF) AND value IS NOT NULL",
                (self._prefix,),
            ).fetchall()
        values = {key.removeprefix(self._prefix): self._read(stored) for key, stored in rows}
        return {key: value for key, value in values.items() if value is not None}

    def get(self, key: str) -> T | None:
        """One value, or `None`."""
        _, stored = self._current(key)
        return self._read(stored) if stored else None

    def set(self, key: str, value: T | None, by: str | None = None) -> None:
        """Set a value, or remove it with `None`. Setting what is already there writes nothing."""
        plain = None if value is None else self._shape.dump_python(value, mode="json")
        with self._log.write():
            version, stored = self._current(key)
            if json.loads(stored or "null") != plain:
                self._log.append(self._prefix + key, RegisterSet(value=plain), by, seen=version)

    def _read(self, stored: str) -> T | None:
        try:
            return self._shape.validate_json(stored)
        except ValidationError:
            return None

    def _current(self, key: str) -> tuple[int, str | None]:
        with self._log.database.read() as db:
            row = db.execute("SELECT seen, value FROM registers WHERE key = ?", (self._prefix + key,)).fetchone()
        return (row["seen"] + 1, row["value"]) if row else (0, None)
