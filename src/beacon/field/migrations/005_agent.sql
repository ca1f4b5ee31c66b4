-- Local state: messages that wait for an engine, are with one, or have failed. A row goes when its work is done.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    report_uuid TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'processing', 'error')),
    worker TEXT,  -- names the lock file that its process holds while it lives
    asked_by TEXT,
    auto_confirm INTEGER NOT NULL,
    error TEXT
);
CREATE INDEX jobs_by_state ON jobs (state);

-- Local state: the steps of the trace that no event tells. Each follows the event `after_seq`.
CREATE TABLE steps (id INTEGER PRIMARY KEY AUTOINCREMENT, after_seq INTEGER NOT NULL, json TEXT NOT NULL);

-- Events go only when a demo is reset.
CREATE TRIGGER agent_on_reset AFTER DELETE ON events BEGIN
    DELETE FROM jobs;
    DELETE FROM steps;
END;
