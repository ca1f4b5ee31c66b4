"""The library's tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from beacon.core.sqlite import Database
from beacon.field.doctrine.passages import Piece
from beacon.field.doctrine.views import Document, Source


@dataclass(frozen=True)
class Stock:
    """How much there is. Ids are never used twice, so an equal stock means equal passages."""

    documents: tuple[int, ...]
    passages: int
    embedded: int


class Store:
    """Documents, their passages, and the two indexes over those."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def documents(self) -> list[Document]:
        """All of them, by name."""
        with self.database.read() as db:
            rows = db.execute("SELECT summary FROM documents ORDER BY name COLLATE NOCASE")
            return [Document.model_validate_json(row["summary"]) for row in rows]

    def document(self, name: str) -> Document | None:
        """The one of this name."""
        with self.database.read() as db:
            row = db.execute("SELECT summary FROM documents WHERE name = ?", (name,)).fetchone()
        return Document.model_validate_json(row["summary"]) if row else None

    def stock(self) -> Stock:
        """The counts."""
        with self.database.read() as db:
            return Stock(
                tuple(row["id"] for row in db.execute("SELECT id FROM documents ORDER BY id")),
                *db.execute("SELECT (SELECT count(*) FROM passages), count(*) FROM passage_vectors").fetchone(),
            )

    def put(self, document: Document, pieces: Iterable[Piece]) -> None:
        """Store a document in place of any other of its name."""
        with self.database.write() as db:
            _delete(db, document.name)
            row = (document.name, document.model_dump_json())
            id = db.execute("INSERT INTO documents (name, summary) VALUES (?, ?)", row).lastrowid
            db.executemany(
                "INSERT INTO passages (document_id, page, heading, text) VALUES (?, ?, ?, ?)",
                ((id, *piece) for piece in pieces),
            )
            db.execute(
                "INSERT INTO passage_words (rowid, heading, text) "
                "SELECT id, heading, text FROM passages WHERE document_id = ?",
                (id,),
            )

    def remove(self, name: str) -> None:
        """Forget a document."""
        with self.database.write() as db:
            _delete(db, name)

    def unembedded(self, limit: int) -> list[tuple[int, str]]:
        """The id and words of passages that have no vector."""
        with self.database.read() as db:
            rows = db.execute(
                "SELECT id, coalesce(heading || '. ', '') || text FROM passages "
                "WHERE id > (SELECT coalesce(max(id), 0) FROM passage_vectors) ORDER BY id LIMIT ?",
                (limit,),
            )
            return [(id, text) for id, text in rows]

    def put_vectors(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        """Store what `unembedded` asked for. Meanwhile a passage may have gone, or been done by another process."""
        with self.database.write() as db:
            db.executemany(
                "INSERT OR IGNORE INTO passage_vectors SELECT id, document_id, ? FROM passages WHERE id = ?",
                ((vector, id) for id, vector in vectors),
            )

    def vectors(self) -> Sequence[tuple[int, bytes]]:
        """Every vector with its passage's id, in that order."""
        with self.database.read() as db:
            return db.execute("SELECT id, vector FROM passage_vectors ORDER BY id").fetchall()

    def stamps(self, source: Source) -> dict[str, str]:
        """The files of a source that have been dealt with."""
        with self.database.read() as db:
            return dict(db.execute("SELECT name, stamp FROM library_files WHERE source = ?", (source,)).fetchall())

    def stamp(self, source: Source, name: str, stamp: str, problem: str | None = None) -> None:
        """Note that a file has been dealt with."""
        with self.database.write() as db:
            db.execute("INSERT OR REPLACE INTO library_files VALUES (?, ?, ?, ?)", (source, name, stamp, problem))

    def withdraw(self, source: Source, name: str) -> None:
        """Forget a file that has gone, and its document unless someone has added their own of that name."""
        with self.database.write() as db:
            db.execute("DELETE FROM library_files WHERE source = ? AND name = ?", (source, name))
            if (document := self.document(name)) and document.source == source:
                _delete(db, name)

    def problems(self) -> list[str]:
        """Why files were left out."""
        with self.database.read() as db:
            return [row[0] for row in db.execute("SELECT problem FROM library_files WHERE problem IS NOT NULL")]


def _delete(db: Connection, name: str) -> None:
    for (id,) in db.execute("DELETE FROM documents WHERE name = ? RETURNING id", (name,)).fetchall():
        db.execute(
            "INSERT INTO passage_words (passage_words, rowid, heading, text) "
            "SELECT 'delete', id, heading, text FROM passages WHERE document_id = ?",
            (id,),
        )
        db.execute("DELETE FROM passage_vectors WHERE document_id = ?", (id,))
        db.execute("DELETE FROM passages WHERE document_id = ?", (id,))
