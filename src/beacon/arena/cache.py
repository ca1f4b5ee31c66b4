"""What the judges have said and the embedder has worked out, so that nothing is asked twice. It is safe to delete."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from beacon.arena.judges.base import Judgement
from beacon.arena.trees import Position
from beacon.core.errors import StorageError
from beacon.core.sqlite import Database

_APPLICATION_ID = 0x4152_454E
_MIGRATIONS = (
    """
    CREATE TABLE judgements (
        question TEXT, observation TEXT,
        weight REAL NOT NULL,  -- below 0 for con, and 0 for irrelevant
        reasoning TEXT NOT NULL,
        PRIMARY KEY (question, observation)
    ) WITHOUT ROWID;
    CREATE TABLE results (kind TEXT, key TEXT, value BLOB NOT NULL, PRIMARY KEY (kind, key));
    """,
)


class Cache:
    """A question is the digest of a judge and a claim, and an observation the digest of its content."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"cannot make {folder}: {error.strerror}") from None
        self._database = Database(folder / "judgements.db", _APPLICATION_ID, _MIGRATIONS)

    def judged(self, question: str) -> set[str]:
        """The observations that a question has been put on."""
        with self._database.read() as db:
            # One long text is read many times faster than as many rows.
            query = "SELECT group_concat(observation, ' ') FROM judgements WHERE question = ?"
            return set((db.execute(query, (question,)).fetchone()[0] or "").split())

    def relevant(self, question: str) -> dict[str, Judgement]:
        """By observation, the judgements of those that bear on a question."""
        with self._database.read() as db:
            query = "SELECT observation, weight, reasoning FROM judgements WHERE question = ? AND weight != 0"
            return {
                observation: Judgement(Position.of(weight), abs(weight), reasoning)
                for observation, weight, reasoning in db.execute(query, (question,))
            }

    def add_judgements(self, answers: Iterable[tuple[str, str, Judgement | None]]) -> None:
        """Keep the judgement of each question and observation."""
        rows = ((*key, said.lean if said else 0, said.reasoning if said else "") for *key, said in answers)
        with self._database.write() as db:
            db.executemany("INSERT OR REPLACE INTO judgements VALUES (?, ?, ?, ?)", rows)

    def results(self, kind: str) -> dict[str, bytes]:
        """All results of one kind, by key."""
        with self._database.read() as db:
            return dict(db.execute("SELECT key, value FROM results WHERE kind = ?", (kind,)).fetchall())

    def add_results(self, kind: str, results: Mapping[str, bytes], *, only: bool = False) -> None:
        """Keep results beside the others of their kind, or as the `only` ones."""
        with self._database.write() as db:
            if only:
                db.execute("DELETE FROM results WHERE kind = ?", (kind,))
            db.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", ((kind, *row) for row in results.items()))

    def forget(self, observation: str) -> None:
        """Drop what was said of an observation, and its vectors."""
        with self._database.write() as db:
            db.execute("DELETE FROM judgements WHERE observation = ?", (observation,))
            db.execute("DELETE FROM results WHERE key = ?", (observation,))

    def close(self) -> None:
        """Close the file."""
        self._database.close()
