CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The log. `seq` is this node's order of arrival; times here and below are microseconds since 1970, UTC.
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id BLOB NOT NULL UNIQUE,
    origin BLOB NOT NULL,
    number INTEGER NOT NULL,
    type TEXT NOT NULL,
    subject TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    local INTEGER NOT NULL,
    body BLOB NOT NULL,
    signature BLOB NOT NULL
);
-- Not unique: two events with one origin and number are both kept.
CREATE INDEX events_by_origin ON events (origin, number);
CREATE INDEX events_by_subject ON events (subject);
CREATE INDEX events_by_arrival ON events (received_at);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
BEGIN SELECT raise(ABORT, 'events are immutable'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'mode' AND value = 'demo')
BEGIN SELECT raise(ABORT, 'events are immutable'); END;

-- Projections: a rebuild makes these again from the events.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    stands INTEGER NOT NULL,  -- confirmed or recorded
    urgency INTEGER,          -- set while it awaits a decision
    unit_key TEXT,
    sender_key TEXT,
    likeness TEXT,
    report_uuid TEXT,
    batch TEXT,
    reported_at INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    changed_seq INTEGER NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX records_by_time ON records (reported_at, uuid);
CREATE INDEX records_by_kind ON records (kind, reported_at, uuid);
CREATE INDEX records_by_status ON records (status, reported_at, uuid);
CREATE INDEX records_by_unit ON records (unit_key, reported_at, uuid);
CREATE INDEX records_by_sender ON records (sender_key, reported_at);
CREATE INDEX records_standing ON records (kind, reported_at, uuid) WHERE stands;
CREATE INDEX records_awaiting ON records (urgency, reported_at, uuid) WHERE urgency IS NOT NULL;
CREATE INDEX records_alike ON records (likeness, reported_at, uuid) WHERE likeness IS NOT NULL;
CREATE INDEX records_by_report ON records (report_uuid);
CREATE INDEX records_by_batch ON records (batch) WHERE batch IS NOT NULL;
CREATE INDEX records_by_change ON records (changed_seq);
CREATE VIRTUAL TABLE record_words USING fts5(text, tokenize = 'unicode61 remove_diacritics 2');

-- Kept by triggers, so that the totals cost the same at any size.
CREATE TABLE totals (kind TEXT PRIMARY KEY, standing INTEGER NOT NULL, awaiting INTEGER NOT NULL) WITHOUT ROWID;
CREATE TRIGGER totals_on_insert AFTER INSERT ON records BEGIN
    INSERT INTO totals VALUES (new.kind, new.stands, new.urgency IS NOT NULL) ON CONFLICT (kind)
    DO UPDATE SET standing = standing + excluded.standing, awaiting = awaiting + excluded.awaiting;
END;
CREATE TRIGGER totals_on_delete AFTER DELETE ON records BEGIN
    UPDATE totals SET standing = standing - old.stands, awaiting = awaiting - (old.urgency IS NOT NULL)
    WHERE kind = old.kind;
END;

CREATE TABLE reports (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    client_id TEXT,
    state TEXT NOT NULL,
    local INTEGER NOT NULL,
    reported_at INTEGER NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX reports_by_client_id ON reports (client_id) WHERE client_id IS NOT NULL;
CREATE INDEX reports_waiting ON reports (state, reported_at) WHERE state != 'done';
CREATE VIRTUAL TABLE report_words USING fts5(text, tokenize = 'unicode61 remove_diacritics 2');

CREATE TABLE registers (key TEXT PRIMARY KEY, seen INTEGER NOT NULL, event_id TEXT NOT NULL, value TEXT) WITHOUT ROWID;

-- Local state: a rebuild leaves these alone.
CREATE TABLE outbox (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    record_uuid TEXT NOT NULL,
    kind TEXT NOT NULL,
    digest BLOB,  -- null, like `record`, in a withdrawal
    record TEXT
);
CREATE INDEX outbox_by_record ON outbox (record_uuid);
CREATE TABLE cursors (name TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
