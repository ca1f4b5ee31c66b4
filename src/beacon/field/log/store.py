"""The log itself: appending this node's events, taking in other nodes', and reading both lanes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection
from typing import Literal, cast

from beacon.core.errors import Conflict
from beacon.core.sqlite import Database
from beacon.core.text import without_surrogates
from beacon.field.log import projections
from beacon.field.log.clock import LogClock
from beacon.field.log.events import Event
from beacon.field.log.history import History
from beacon.field.log.identity import Identity, KeyFile
from beacon.field.log.outbox import Trigger, triggers_after
from beacon.field.log.payloads import Payload, Received, RegisterSet
from beacon.field.log.pulse import Pulse
from beacon.field.times import Clock, micros, utc_now

APPLICATION_ID = 0x42434E46  # "BCNF"

Mode = Literal["real", "exercise", "demo"]
"""A demo database is an exercise one that may be emptied."""


@dataclass(frozen=True)
class Arrival:
    """An event with its place on this node's sync lane."""

    seq: int
    event: Event
    local: bool


def migrations() -> list[str]:
    """The numbered scripts that build the database, in order."""
    scripts = sorted((files("beacon.field") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql")]


class Log:
    """The only truth about records. Projections and the trigger lane change in each event's own transaction."""

    def __init__(self, path: Path, keys: Path, name: str, mode: Mode = "real", clock: Clock = utc_now) -> None:
        """Open a database, or create it in `mode`. `name` signs for whatever no named person does."""
        self.name = name
        self.database = Database(path, APPLICATION_ID, migrations())
        self.pulse = Pulse(self.head)
        self._key_file = KeyFile(keys, path)
        if self.meta("mode") is None:
            with self.database.write() as db:
                db.execute("INSERT OR IGNORE INTO meta VALUES ('mode', ?)", (mode,))
        self.clock = LogClock(clock, self.meta, self.set_meta, self.exercise)

    @property
    def mode(self) -> Mode:
        """Whether the records are real."""
        return cast(Mode, self.meta("mode"))

    @property
    def exercise(self) -> bool:
        """Whether the records are fictional."""
        return self.mode != "real"

    @property
    def origin(self) -> str:
        """The public key that this node's next event will bear."""
        with self.database.write() as db:
            return self._current_identity(db).origin

    def meta(self, key: str) -> str | None:
        """A value that belongs to this database alone."""
        with self.database.read() as db:
            row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return str(row["value"]) if row else None

    def set_meta(self, key: str, value: str) -> None:
        """Store a value that belongs to this database alone."""
        with self.database.write() as db:
            db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Make several steps one transaction. Reads inside it see its writes."""
        with self.database.write() as db:
            self.database.on_commit(self.pulse.beat)
            yield db

    def append(self, subject: str, payload: Payload, by: str | None = None, seen: int | None = None) -> Event:
        """Sign and store an event that follows all that this node holds about its subject.

        Given `seen`, the event names no parents: that suits subjects whose events do not depend on each other.
        """
        with self.write() as db:
            parents: list[str] = []
            if seen is None:
                history = projections.history_of(db, subject)
                seen, parents = history.version, history.heads()
            identity = self._current_identity(db)
            content = {
                "n": identity.last_number + 1,
                "type": payload.type,
                "subject": subject,
                "at": self.clock().isoformat(),
                "by": without_surrogates(by or self.name),
                "seen": seen,
                "parents": parents,
                "data": payload.model_dump(mode="json", exclude_defaults=True),
            }
            event = Event.sign(identity.key, content)
            self._store(db, [event], local=True)
            self.database.on_commit(self._mark_key)
        return event

    def ingest(self, events: Iterable[Event], *, exercise: bool) -> list[Event]:
        """Store other nodes' events, in any order, and return those that were new.

        The caller has checked their signatures (`Event.verified`), and says which kind of database they come from.
        """
        with self.write() as db:
            if exercise != self.exercise:
                raise Conflict("real and exercise databases never sync")
            origin = self._current_identity(db).origin
            new = self._store(db, events, local=False)
            if any(event.origin == origin for event in new):
                self._key_file.renew()  # Another copy of this node has signed with its key.
        return new

    def head(self) -> int:
        """The `seq` of the latest event; 0 in a new log."""
        return self._last_seq("events")

    def trigger_head(self) -> int:
        """The `seq` of the latest entry on the trigger lane."""
        return self._last_seq("outbox")

    def sync_lane(self, after: int = 0, limit: int = 500) -> list[Arrival]:
        """Every event, in order of arrival."""
        with self.database.read() as db:
            rows = db.execute(
                "SELECT seq, local, body, signature FROM events WHERE seq > ? ORDER BY seq LIMIT ?", (after, limit)
            ).fetchall()
        return [Arrival(row["seq"], Event.decode(row["body"], row["signature"]), bool(row["local"])) for row in rows]

    def trigger_lane(self, after: int = 0, limit: int = 500) -> list[Trigger]:
        """Only what is confirmed or needs no confirming."""
        with self.database.read() as db:
            return triggers_after(db, after, limit)

    def history(self, subject: str) -> History:
        """The events about one record or report."""
        with self.database.read() as db:
            return projections.history_of(db, subject)

    def make_exercise(self) -> None:
        """Mark the database as fictional, which only one that holds no real reports can become."""
        with self.write() as db:
            if self.exercise:
                return
            if db.execute("SELECT 1 FROM events WHERE type = ? OR type LIKE 'record.%'", (Received.type,)).fetchone():
                raise Conflict(f"{self.database.path} holds real reports: give --db a new file for fictional data")
            self.set_meta("mode", "exercise")

    def erase(self) -> None:
        """Empty a demo database. `seq` goes on counting, so cursors stay valid."""
        with self.write() as db:
            if self.mode != "demo":
                raise Conflict("only a demo database can be reset")
            for table in ("events", "outbox", *projections.TABLES):
                db.execute(f"DELETE FROM {table}")
            db.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'events'")
            self.set_meta("erased_at_seq", str(self.head()))

    def close(self) -> None:
        """Stop watching, and close the database."""
        self.pulse.stop()
        self.database.close()

    def _current_identity(self, db: Connection) -> Identity:
        identity = self._key_file.load()
        (stored,) = db.execute(
            "SELECT coalesce(max(number), 0) FROM events WHERE origin = ?", (bytes.fromhex(identity.origin),)
        ).fetchone()
        if stored < identity.last_number:
            return self._key_file.renew()  # A restored database: its next numbers have been used.
        return replace(identity, last_number=stored)

    def _mark_key(self) -> None:
        with self.database.read() as db:
            self._key_file.mark(self._current_identity(db))

    def _store(self, db: Connection, events: Iterable[Event], local: bool) -> list[Event]:
        now, new, subjects = micros(self.clock()), [], {}
        for event in events:
            event_type, subject = (event.content.type, event.content.subject) if event.content else ("", "")
            stored = db.execute(
                "INSERT INTO events (id, origin, number, type, subject, received_at, local, body, signature)"
                " SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 WHERE NOT EXISTS (SELECT 1 FROM events WHERE id = ?1)",
                (
                    bytes.fromhex(event.id),
                    bytes.fromhex(event.origin),
                    event.number,
                    event_type,
                    subject,
                    now,
                    local,
                    event.body,
                    event.signature,
                ),
            )
            if not stored.rowcount:
                continue
            new.append(event)
            if event_type == RegisterSet.type:
                projections.project_register(db, event)
            elif event_type.startswith(("record.", "report.")):
                subjects[subject] = True
        projections.project(db, subjects, new)
        return new

    def _last_seq(self, table: str) -> int:
        with self.database.read() as db:
            row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
        return row["seq"] if row else 0
