-- Indexes that answer a question by themselves, where reading each row's JSON would take seconds in a large log.
CREATE INDEX records_by_kind_and_status ON records (kind, status, reported_at, uuid);
DROP INDEX records_standing;
CREATE INDEX records_standing ON records (kind, reported_at, uuid, changed_seq) WHERE stands;
DROP INDEX records_by_change;
CREATE INDEX records_by_change ON records (changed_seq, first_seq, kind, stands, urgency);

-- A quiet message shows no sign of anything unread.
ALTER TABLE reports ADD COLUMN doubts INTEGER AS (json_array_length(json, '$.doubts'));
ALTER TABLE reports ADD COLUMN quiet INTEGER AS (json_array_length(json, '$.unread') + doubts = 0);
DROP INDEX reports_waiting;
CREATE INDEX reports_in_inbox ON reports (quiet, reported_at) WHERE state = 'inbox';
CREATE INDEX reports_in_doubt ON reports (reported_at) WHERE state = 'inbox' AND doubts > 0;
CREATE INDEX reports_unread ON reports (local) WHERE state = 'stored';
