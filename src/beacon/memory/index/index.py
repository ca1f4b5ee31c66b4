"""A workspace's index, brought up to date with the files whenever it is asked something."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from beacon.core.embeddings import Embedder
from beacon.memory.index.meaning import Gist, LocalModel, Meaning, gists
from beacon.memory.index.ranking import MOST_TERMS, Hit, rank
from beacon.memory.index.records import Change, Record, examine_all
from beacon.memory.index.table import Ints, Table
from beacon.memory.index.vectors import Vectors
from beacon.memory.index.words import IDLE, spoken, stems, term
from beacon.memory.repo.tree import Tree, View
from beacon.memory.storage import open_database

APPLICATION_ID = 0x424D4931
# A change to how passages, terms or gists are made needs a migration that empties the tables concerned.
MIGRATIONS = (
    """
    CREATE TABLE files (
        path TEXT PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL, changed_at INTEGER NOT NULL,
        passages BLOB NOT NULL, postings BLOB NOT NULL
    );
    CREATE TABLE passage_vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER UNIQUE, vector BLOB NOT NULL);
    CREATE TABLE word_vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER UNIQUE, vector BLOB NOT NULL);
    """,
)
FILES_A_COMMIT = 500
PASSAGES_A_COMMIT = 48
SPARE_VECTORS = 2000
"""Vectors of passages that are gone are kept for a switch back to their branch, up to the live number and this."""

Progress = Callable[[float], None]
"""Takes the share that is done."""
Place = tuple[str, int, int]


class Status(BaseModel):
    """How far an index has come."""

    files: int
    passages: int
    unembedded: int
    """The passages that are still to get a vector."""
    ranking: str


@dataclass
class _State:
    """What an index holds in RAM."""

    records: dict[str, Record]
    vectors: Vectors
    lexicon: Vectors
    table: Table | None = None
    rows: tuple[int, Ints] | None = None
    """Each passage's row among the vectors, and how many vectors there were then."""


@dataclass(frozen=True)
class Snapshot:
    """The index as it stood for one walk of the files."""

    view: View
    records: dict[str, Record]
    table: Table
    rows: Ints
    vectors: Vectors
    lexicon: Vectors
    model: LocalModel

    @property
    def changed_at(self) -> dict[str, int]:
        """When each file's present text was first seen."""
        return {path: record.changed_at for path, record in self.records.items()}

    @property
    def pending(self) -> Ints:
        """The passages that are still to get a vector."""
        return np.flatnonzero((self.rows < 0) & (self.table.passages["key"] != 0))

    @property
    def status(self) -> Status:
        """How it ranks, and why."""
        pending, total = len(self.pending), len(self.rows)
        ranking = "words, symbols and meaning"
        if self.model.absence or (pending and self.rows.max() < 0):
            reason = self.model.absence or "no embeddings yet; `beacon memory index` or a server makes them"
            ranking = f"words only ({reason})"
        elif pending:
            ranking += f" ({math.floor(100 * (1 - pending / total))}% embedded)"
        return Status(files=len(self.table.paths), passages=total, unembedded=pending, ranking=ranking)

    def search(self, question: str, k: int, per_file: int = 1) -> list[Hit]:
        """The `k` best passages, with no more than `per_file` from one file."""
        meaning = None
        if (self.rows >= 0).any() and (model := self.model.get()):
            words = [word for word in dict.fromkeys(spoken(question)) if word not in IDLE][:MOST_TERMS]
            meaning = Meaning.of(question, words, model, self.vectors, self.rows, self.lexicon)
        return rank(self.table, question, meaning, k, per_file)

    def definitions(self, name: str) -> list[Place]:
        """The passages that define a name."""
        return [self.table.place(passage) for passage in self.table.having(term("defines", name))[0]]

    def mentions(self, name: str, limit: int) -> list[Place]:
        """Passages that may have a name, those of tests last."""
        table, found = self.table, self.table.having(term("text", "".join(stems(name)[-1:])))[0]
        is_minor = table.is_minor[table.files[found]]
        return [table.place(passage) for passage in found[is_minor.argsort(kind="stable")[:limit]]]


class Index:
    """Every row says which file it came from, so one that a crash or another process left is right or is made again."""

    def __init__(self, tree: Tree, path: Path, model: LocalModel) -> None:
        self._tree, self._model = tree, model
        self._database = open_database(path, APPLICATION_ID, MIGRATIONS)
        self._lock = threading.Lock()
        self._state: _State | None = None
        self._view: View | None = None

    def refresh(self, progress: Progress = lambda done: None) -> Snapshot:
        """Look at every file, and index those that changed. Their vectors are left to `embed`."""
        with self._lock:
            state, view = self._state or self._load(), self._tree.walk()
            records, changes = state.records, {}
            for path, stamp in view.stamps.items():
                if (known := records.get(path)) is None or known.stamp != stamp:
                    changes[path] = Change(stamp, known.digest if known else None)
            if gone := records.keys() - view.stamps.keys():
                with self._database.write() as db:
                    db.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in gone])
                state.records, state.table = {p: r for p, r in records.items() if p not in gone}, None
            examined, done = examine_all(view.root, changes), 0
            while batch := list(islice(examined, FILES_A_COMMIT)):
                self._store(state, batch)
                progress((done := done + len(batch)) / len(changes))
            self._state, self._view = state, view
            return self._snapshot(state, view)

    def last(self) -> Snapshot | None:
        """The index as of the last refresh, if it is in RAM and no refresh is under way."""
        if not self._lock.acquire(timeout=0.1):
            return None
        try:
            return self._snapshot(self._state, self._view) if self._state and self._view else None
        finally:
            self._lock.release()

    def embed(self, seconds: float = math.inf, threads: int = 1, progress: Progress = lambda done: None) -> int:
        """Make vectors that the last refresh lacked, for about so long, and count them."""
        snapshot = None if self._model.absence else self.last()
        if not (snapshot and len(pending := snapshot.pending) and (model := self._model.get())):
            return 0
        deadline, waiting, done = time.monotonic() + seconds, _waiting(snapshot, pending), 0
        with ThreadPoolExecutor(threads) as pool:
            while time.monotonic() < deadline and (batch := list(islice(waiting, PASSAGES_A_COMMIT * threads))):
                self._embed(batch, snapshot, model, pool)
                progress((done := done + len(batch)) / len(pending))
        return done

    def unload(self) -> None:
        """Free its RAM until the next refresh, unless one is under way."""
        if self._lock.acquire(blocking=False):
            self._state = self._view = None
            self._lock.release()

    def close(self) -> None:
        """Close the database."""
        self._database.close()

    def _load(self) -> _State:
        with self._database.read() as db:
            rows = db.execute("SELECT path, stamp, digest, changed_at, passages, postings FROM files")
            records = {path: Record(tuple(json.loads(stamp)) or None, *rest) for path, stamp, *rest in rows}
        return _State(records, Vectors(self._database, "passage_vectors"), Vectors(self._database, "word_vectors"))

    def _store(self, state: _State, batch: list[tuple[str, Record]]) -> None:
        fresh = {}
        for path, record in batch:
            known = state.records.get(path)
            if not known or known.digest != record.digest:
                fresh[path], state.table = record, None
            elif known.stamp != record.stamp:
                fresh[path] = known._replace(stamp=record.stamp)
        if fresh:
            with self._database.write() as db:
                rows = [(path, json.dumps(record.stamp or ()), *record[1:]) for path, record in fresh.items()]
                db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", rows)
            state.records = state.records | fresh  # A new one, since snapshots hold the old.

    def _snapshot(self, state: _State, view: View) -> Snapshot:
        if not self._model.absence:
            state.vectors.catch_up()
            state.lexicon.catch_up()
        if state.table is None:
            state.table, state.rows = Table(state.records), None
            if len(state.vectors.keys) > 2 * len(state.table.passages) + SPARE_VECTORS:
                state.vectors.discard(set(state.vectors.keys).difference(state.table.passages["key"].tolist()))
                state.vectors = Vectors(self._database, "passage_vectors")
                state.vectors.catch_up()
        if state.rows is None or state.rows[0] != len(state.vectors.keys):
            state.rows = len(state.vectors.keys), state.vectors.rows(state.table.passages["key"].tolist())
        return Snapshot(view, state.records, state.table, state.rows[1], state.vectors, state.lexicon, self._model)

    def _embed(self, batch: list[Gist], snapshot: Snapshot, model: Embedder, pool: ThreadPoolExecutor) -> None:
        words = {key: word for gist in batch for key, word in gist.words.items() if key not in snapshot.lexicon}
        texts = [*(gist.text for gist in batch), *words.values()]
        vectors = np.concatenate(list(pool.map(model.embed, ([text] for text in texts))))
        with self._database.write():
            snapshot.vectors.add([gist.key for gist in batch], vectors[: len(batch)])
            snapshot.lexicon.add(list(words), vectors[len(batch) :])
        snapshot.lexicon.catch_up()


def _waiting(snapshot: Snapshot, pending: Ints) -> Iterator[Gist]:
    """The product's own code comes first. A passage that has changed since the snapshot is passed over."""
    table, files = snapshot.table, np.unique(snapshot.table.files[pending])
    wanted = set(table.passages["key"][pending].tolist())
    for file in files[table.is_minor[files].argsort(kind="stable")]:
        if source := snapshot.view.get(table.paths[file]):
            yield from gists(source, wanted)
