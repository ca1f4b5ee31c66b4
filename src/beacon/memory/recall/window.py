"""What a workspace remembers: an append-only list of entries, each tied to the files that it rests on."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from beacon.memory.storage import open_database

APPLICATION_ID = 0x424D5731
MIGRATIONS = (
    """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, subject TEXT NOT NULL, text TEXT NOT NULL,
        sources TEXT NOT NULL, searches TEXT NOT NULL, as_of INTEGER NOT NULL
    );
    CREATE UNIQUE INDEX once ON entries (kind, subject, text) WHERE kind != 'exchange';
    CREATE TABLE counters (name TEXT PRIMARY KEY, value NUMERIC NOT NULL);
    """,
)


@dataclass(frozen=True)
class Entry:
    """A question with its answer, a line of the ledger, or a file that the calling agent was seen to use."""

    kind: Literal["exchange", "fact", "observation"]
    subject: str
    """The question, or the file's path."""
    text: str
    """The answer or the fact. An observation has none: its file is read again for each prompt."""
    sources: Mapping[str, str]
    """The digest of each file that it rests on."""
    searches: frozenset[str] = frozenset()
    """Patterns that were searched for. A match in a file that changes later may make the answer incomplete."""
    as_of: int = field(default_factory=time.time_ns)
    id: int = 0


class Window:
    """Each change is one transaction and no copy is kept, so parallel questions and processes lose nothing."""

    def __init__(self, path: Path) -> None:
        self._database = open_database(path, APPLICATION_ID, MIGRATIONS)

    def entries(self) -> list[Entry]:
        """Oldest first."""
        with self._database.read() as db:
            rows = db.execute("SELECT kind, subject, text, sources, searches, as_of, id FROM entries ORDER BY id")
            return [
                Entry(kind, subject, text, json.loads(sources), frozenset(json.loads(searches)), as_of, id)
                for kind, subject, text, sources, searches, as_of, id in rows
            ]

    def counters(self) -> Counter[str]:
        """Totals, and the times at which things last happened."""
        with self._database.read() as db:
            return Counter(dict(db.execute("SELECT name, value FROM counters").fetchall()))

    def change(self, add: Iterable[Entry] = (), remove: Iterable[Entry] = ()) -> None:
        """Remove entries and append others. A fact or an observation that is there already keeps its place."""
        with self._database.write() as db:
            db.executemany("DELETE FROM entries WHERE id = ?", [(entry.id,) for entry in remove])
            db.executemany(
                "INSERT INTO entries (kind, subject, text, sources, searches, as_of) VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET sources = excluded.sources, searches = excluded.searches, "
                "as_of = excluded.as_of",
                [
                    (e.kind, e.subject, e.text, json.dumps(e.sources), json.dumps(list(e.searches)), e.as_of)
                    for e in add
                ],
            )

    def count(self, *, now: Iterable[str] = (), **amounts: float) -> None:
        """Add to totals, and set the counters named in `now` to the time."""
        with self._database.write() as db:
            insert = "INSERT INTO counters VALUES (?, ?) ON CONFLICT DO UPDATE SET value = "
            db.executemany(insert + "value + excluded.value", amounts.items())
            db.executemany(insert + "excluded.value", [(name, time.time()) for name in now])

    def clear(self) -> bool:
        """Forget everything, and say whether there was anything."""
        with self._database.write() as db:
            db.execute("PRAGMA secure_delete = ON")
            return db.execute("DELETE FROM entries").rowcount + db.execute("DELETE FROM counters").rowcount > 0

    def close(self) -> None:
        """Close the database."""
        self._database.close()
