-- The library is local state: no event holds it, and a rebuild leaves it alone.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    summary TEXT NOT NULL
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL,
    page INTEGER NOT NULL,
    heading TEXT,
    text TEXT NOT NULL
);
CREATE INDEX passages_of_document ON passages (document_id);

CREATE VIRTUAL TABLE passage_words USING fts5 (
    heading, text, content = passages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);

-- Little-endian 16-bit floats.
CREATE TABLE passage_vectors (id INTEGER PRIMARY KEY, document_id INTEGER NOT NULL, vector BLOB NOT NULL);
CREATE INDEX vectors_of_document ON passage_vectors (document_id);

-- The files that were taken in unasked, as they then were. One is read again only when its stamp changes, so that a
-- removed document stays removed and an unusable file is not tried at every start.
CREATE TABLE library_files (
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    problem TEXT,
    PRIMARY KEY (source, name)
);
