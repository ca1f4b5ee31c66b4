"""Open-Meteo's replies, and a count of the calls made, shared by every process with the same home."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from beacon.core.sqlite import Database

DAY_S = 86_400
KEPT_S = 30 * DAY_S
# Open-Meteo's limits for free use. Thirty days at the daily limit make the monthly one.
LIMITS = (("minute", 60, 600), ("hour", 3600, 5000), ("day", DAY_S, 10_000))

_APPLICATION_ID = int.from_bytes(b"Bair")
_MIGRATIONS = (
    """
    CREATE TABLE replies (request BLOB PRIMARY KEY, at REAL NOT NULL, body BLOB NOT NULL);
    CREATE INDEX replies_by_age ON replies (at);
    CREATE TABLE calls (at REAL NOT NULL);
    CREATE INDEX calls_by_age ON calls (at);
    """,
)


class Kept(NamedTuple):
    at: float
    body: bytes


class Cache:
    """Times are Unix times."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path, _APPLICATION_ID, _MIGRATIONS)

    def get(self, url: str) -> Kept | None:
        """The last good reply to this request."""
        with self._database.read() as connection:
            row = connection.execute("SELECT at, body FROM replies WHERE request = ?", [_digest(url)]).fetchone()
        return Kept(*row) if row else None

    def put(self, url: str, reply: Kept) -> None:
        """Keep a reply, and forget those too old for any use."""
        with self._database.write() as connection:
            connection.execute("DELETE FROM replies WHERE at < ?", [reply.at - KEPT_S])
            connection.execute("REPLACE INTO replies VALUES (?, ?, ?)", [_digest(url), *reply])

    def spend(self, now: float) -> str | None:
        """Count one call; or name the period whose limit it would reach, and count none."""
        with self._database.write() as connection:
            # Calls that lie ahead were counted before the clock was set back.
            connection.execute("DELETE FROM calls WHERE at NOT BETWEEN ? AND ?", [now - DAY_S, now + 60])
            for period, seconds, limit in LIMITS:
                (made,) = connection.execute("SELECT count(*) FROM calls WHERE at > ?", [now - seconds]).fetchone()
                if made + 1 >= limit:
                    return period
            connection.execute("INSERT INTO calls VALUES (?)", [now])
        return None

    def close(self) -> None:
        """Close the file."""
        self._database.close()


def _digest(url: str) -> bytes:
    """An address may hold a paid key."""
    return hashlib.sha256(url.encode()).digest()
