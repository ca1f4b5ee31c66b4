"""The passages' embeddings: making them, and comparing a question with them."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from beacon.core import embeddings
from beacon.field.doctrine.store import Stock, Store

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BATCH = 16
STORED_AS = "<f2"


class Meanings:
    """Nothing is loaded until it is needed. A model that is pulled later is noticed with no restart."""

    def __init__(self, store: Store, models: Path) -> None:
        self._store = store
        self._models = models
        self._matrix_of = lru_cache(maxsize=1)(self._load)

    @property
    def installed(self) -> bool:
        """Whether the model is there."""
        return embeddings.is_installed(self._models)

    def cover(self, stock: Stock) -> bool:
        """Whether every passage can be compared. Ranking only some of them so would bury the newest document."""
        return self.installed and 0 < stock.passages == stock.embedded

    def warm(self, stock: Stock) -> None:
        """Load now what the first query would wait for."""
        if self.cover(stock):
            self._embedder.embed([])
            self._matrix_of(stock)

    def embed_some(self) -> bool:
        """Embed the next few passages; false when there is nothing to do."""
        waiting = self._store.unembedded(BATCH) if self.installed else []
        if waiting:
            ids, texts = zip(*waiting, strict=True)
            vectors = self._embedder.embed(texts).astype(STORED_AS)
            self._store.put_vectors((id, vector.tobytes()) for id, vector in zip(ids, vectors, strict=True))
        return bool(waiting)

    def similarities(self, question: str, stock: Stock, also: list[int], limit: int) -> dict[int, float]:
        """By passage id: the cosine for the `limit` nearest passages, and for those in `also`."""
        ids, matrix = self._matrix_of(stock)
        cosines = matrix @ self._embedder.embed([question])[0]
        rows = [*cosines.argsort()[-limit:], *ids.searchsorted(also)]
        return {int(ids[row]): float(cosines[row]) for row in rows}

    @cached_property
    def _embedder(self) -> embeddings.Embedder:
        return embeddings.Embedder(self._models)

    def _load(self, stock: Stock) -> "tuple[NDArray[np.int64], NDArray[np.float32]]":
        import numpy as np

        ids, vectors = zip(*self._store.vectors(), strict=True)
        matrix = np.frombuffer(b"".join(vectors), STORED_AS).reshape(len(ids), embeddings.DIMENSIONS)
        return np.array(ids, np.int64), matrix.astype(np.float32)
