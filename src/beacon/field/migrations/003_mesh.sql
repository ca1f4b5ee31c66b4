CREATE INDEX records_in_conflict ON records (reported_at) WHERE json_array_length(json, '$.conflicts') > 0;
