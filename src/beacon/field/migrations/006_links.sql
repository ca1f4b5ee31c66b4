-- Local state: who may use this node's server. A revoked row stays, so that the server never falls open again.
CREATE TABLE operators (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('viewer', 'reporter', 'operator')),
    added_at TEXT NOT NULL,
    revoked_at TEXT
);
CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    operator_id INTEGER NOT NULL REFERENCES operators,
    expires_at INTEGER  -- set for a browser's session alone
) WITHOUT ROWID;

-- Local state: the records that a link owes to its far side. A row goes once the record is known to have arrived.
CREATE TABLE deliveries (
    turn INTEGER PRIMARY KEY AUTOINCREMENT,  -- new each time that the record falls due
    link TEXT NOT NULL,
    record_uuid TEXT NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'due' CHECK (state IN ('due', 'written', 'set_aside')),
    reason TEXT,
    at INTEGER,  -- when it was written or set aside
    UNIQUE (link, record_uuid)
);
CREATE INDEX deliveries_in_order ON deliveries (link, state, kind != 'medevac', turn);
