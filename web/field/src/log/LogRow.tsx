import { memo } from "react";
import type { FieldRecord } from "../api/client";
import { KINDS, stillCounts, unitOf } from "../records/describe";
import { StatusBadge } from "../records/StatusBadge";
import { openRecord, useIsSelected } from "../shell/navigation";
import { useTimes } from "../time/format";

export const LogRow = memo(function LogRow({ record }: { record: FieldRecord }) {
  const times = useTimes();
  const selected = useIsSelected(record.event_uuid);
  const { name, icon: Icon } = KINDS[record.kind];
  return (
    <button type="button" className="item entry" aria-current={selected} onClick={() => openRecord(record.event_uuid)}>
      <time dateTime={record.reported_at} title={times.dated(record.reported_at)}>
        {times.day(record.reported_at)} {times.clock(record.reported_at)}
      </time>
      <Icon role="img" aria-label={name} />
      <strong className="clip">{unitOf(record)}</strong>
      <span className="clip sentence" data-struck={!stillCounts(record)} title={record.summary}>
        {record.summary}
      </span>
      {record.status !== "recorded" && <StatusBadge record={record} />}
    </button>
  );
});
