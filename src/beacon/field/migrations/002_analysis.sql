-- What forecasts, routes and insights look up. These columns take no space: they are read from `json`.
ALTER TABLE records ADD COLUMN event_type TEXT AS (json_extract(json, '$.fields.type'));
ALTER TABLE records ADD COLUMN stage TEXT AS (json_extract(json, '$.stage'));
ALTER TABLE records ADD COLUMN lat REAL AS (json_extract(json, '$.point[0]'));
ALTER TABLE records ADD COLUMN lon REAL AS (json_extract(json, '$.point[1]'));
-- The stated time, else the report's. SQLite would take a word such as 'now' for a time, and refuse the row.
ALTER TABLE records ADD COLUMN happened_at INTEGER AS (coalesce(
    CASE WHEN json_extract(json, '$.fields.occurred_at') GLOB '[0-9]*'
    THEN strftime('%s', json_extract(json, '$.fields.occurred_at')) * 1000000 END,
    reported_at
));
-- A shelf holds one unit's supply reports that name an item, its class, a unit of measure and a measure alike.
ALTER TABLE records ADD COLUMN shelf TEXT AS (
    CASE WHEN kind = 'consumption' AND stands AND unit_key IS NOT NULL AND json_extract(json, '$.duplicate_of') IS NULL
    THEN json_extract(json, '$.fields.unit', '$.fields.item', '$.fields.supply_class', '$.fields.uom', '$.fields.measure')
    END
);

CREATE INDEX records_on_shelf ON records (shelf, happened_at, reported_at, first_seq) WHERE shelf IS NOT NULL;
CREATE INDEX records_by_type ON records (event_type, happened_at) WHERE kind = 'event' AND stands;
CREATE INDEX records_positions ON records (unit_key, happened_at, reported_at, first_seq)
WHERE event_type = 'position' AND stands;
CREATE INDEX records_by_place ON records (happened_at, lat, lon) WHERE kind = 'event' AND stands;
CREATE INDEX records_to_pick_up ON records (reported_at, lat, lon)
WHERE kind = 'medevac' AND (status = 'pending' OR stage IN ('requested', 'dispatched'));
CREATE INDEX reports_by_speaker ON reports (json_extract(json, '$.speaker'), reported_at);

-- Kept by triggers. `stamp` changes with anything on the shelf, so a forecast is good for as long as its stamps are.
-- It is random because a counter would repeat itself after a rollback.
CREATE TABLE shelves (shelf TEXT PRIMARY KEY, reports INTEGER NOT NULL, stamp INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO shelves SELECT shelf, count(*), random() FROM records WHERE shelf IS NOT NULL GROUP BY shelf;
CREATE TRIGGER shelves_on_insert AFTER INSERT ON records WHEN new.shelf IS NOT NULL BEGIN
    INSERT INTO shelves VALUES (new.shelf, 1, random())
    ON CONFLICT (shelf) DO UPDATE SET reports = reports + 1, stamp = random();
END;
CREATE TRIGGER shelves_on_delete AFTER DELETE ON records WHEN old.shelf IS NOT NULL BEGIN
    UPDATE shelves SET reports = reports - 1, stamp = random() WHERE shelf = old.shelf;
END;
CREATE TRIGGER shelves_on_update AFTER UPDATE ON records BEGIN
    UPDATE shelves SET reports = reports - 1, stamp = random() WHERE shelf = old.shelf;
    INSERT INTO shelves SELECT new.shelf, 1, random() WHERE new.shelf IS NOT NULL
    ON CONFLICT (shelf) DO UPDATE SET reports = reports + 1, stamp = random();
END;

-- Local state: this node's road network, as compressed arrays. There is at most one.
CREATE TABLE roads (summary TEXT NOT NULL, network BLOB NOT NULL);
