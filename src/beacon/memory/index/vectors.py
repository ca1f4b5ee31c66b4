"""A growing set of vectors, kept at a byte a dimension."""

import threading
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from beacon.core.embeddings import DIMENSIONS
from beacon.core.sqlite import Database
from beacon.memory.index.table import Floats, Ints

SCALE = 127 / 0.35
"""Hardly any component of the model's unit vectors is larger than 0.35."""
BLOCK = 1024
MOST_PRODUCTS = 1 << 18
"""OpenBLAS shares any larger product of matrices among threads, whose waiting costs several times the work."""


class Vectors:
    """One table of the index, with a copy in RAM. A row keeps its number, so readers need no lock."""

    def __init__(self, database: Database, name: Literal["passage_vectors", "word_vectors"]) -> None:
        self.keys: list[int] = []
        self._database, self._name = database, name
        self._rows: dict[int, int] = {}
        self._matrix: NDArray[np.int8] = np.empty((0, DIMENSIONS), np.int8)
        self._last_id = 0
        self._lock = threading.Lock()

    def __contains__(self, key: int) -> bool:
        return key in self._rows

    def add(self, keys: Sequence[int], vectors: Floats) -> None:
        """Store them. `catch_up` then finds them."""
        packed = np.rint(vectors * SCALE).clip(-127, 127).astype(np.int8)
        with self._database.write() as db:
            rows = zip(keys, map(np.ndarray.tobytes, packed), strict=True)
            db.executemany(f"INSERT OR IGNORE INTO {self._name} (key, vector) VALUES (?, ?)", rows)

    def catch_up(self) -> None:
        """Load what this process or another has stored since the last call."""
        with self._lock, self._database.read() as db:
            newer = f"FROM {self._name} WHERE id > {self._last_id}"
            needed = len(self.keys) + db.execute(f"SELECT count(*) {newer}").fetchone()[0]
            if needed > len(self._matrix):
                grown = np.empty((needed + needed // 4, DIMENSIONS), np.int8)
                grown[: len(self.keys)] = self._matrix[: len(self.keys)]
                self._matrix = grown
            cursor = db.execute(f"SELECT id, key, vector {newer} ORDER BY id")
            while batch := cursor.fetchmany(BLOCK):
                ids, keys, blobs = zip(*batch, strict=True)
                rows = range(len(self.keys), len(self.keys) + len(keys))
                self._matrix[rows.start : rows.stop] = np.frombuffer(b"".join(blobs), np.int8).reshape(len(keys), -1)
                self.keys += keys
                self._rows.update(zip(keys, rows, strict=True))
                self._last_id = ids[-1]

    def discard(self, keys: Iterable[int]) -> None:
        """Remove them from the table. The copy in RAM keeps them."""
        with self._database.write() as db:
            db.executemany(f"DELETE FROM {self._name} WHERE key = ?", [(key,) for key in keys])

    def rows(self, keys: Iterable[int]) -> Ints:
        """Each key's row, or -1."""
        return np.array([self._rows.get(key, -1) for key in keys], np.intp)

    def sum(self, rows: Ints) -> Floats:
        """The sum of these rows' vectors."""
        total: Floats = self._matrix[rows].sum(axis=0, dtype=np.float32) / SCALE
        return total

    def similarities(self, queries: Floats) -> Floats:
        """A row for each vector, with a column for each query."""
        count = len(self.keys)
        matrix, scaled = self._matrix[:count], (queries.T / SCALE).astype(np.float32)
        found = np.empty((count, len(queries)), np.float32)
        # A block at a time stays in the processor's cache, and the whole as floats would be four times the size.
        step = max(MOST_PRODUCTS // max(scaled.size, DIMENSIONS), 1)
        for at in range(0, count, step):
            found[at : at + step] = matrix[at : at + step].astype(np.float32) @ scaled
        return found
