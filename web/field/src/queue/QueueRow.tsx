import { Copy, OctagonAlert, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { FieldRecord } from "../api/client";
import { Countdown } from "../medevac/Countdown";
import { KINDS, latestValues, unitOf } from "../records/describe";
import { StatusBadge } from "../records/StatusBadge";
import { openRecord, useIsSelected } from "../shell/navigation";
import { Age } from "../time/Age";
import { Badge } from "../ui/Badge";
import { Explained } from "../ui/Explained";
import { capitalised, counted, words } from "../ui/words";

export const QueueRow = memo(function QueueRow({ record }: { record: FieldRecord }) {
  const selected = useIsSelected(record.event_uuid);
  const { summary, warnings, missing } = latestValues(record);
  const { name, icon: Icon } = KINDS[record.kind];
  return (
    <button
      type="button"
      className="item request"
      aria-current={selected}
      onClick={() => openRecord(record.event_uuid)}
    >
      <span className="row">
        <Icon />
        <strong className="grow clip">
          <Explained text={name} />
        </strong>
        <span className="age">
          <Age of={record.reported_at} />
        </span>
      </span>
      <span className="gist small muted" title={summary}>
        <b>{unitOf(record)}:</b> {summary}
      </span>
      <span className="row wrap marks">
        <Countdown record={record} />
        {record.proposal && <StatusBadge record={record} />}
        {record.flags.map((flag) => (
          <Badge key={flag} tone="danger" icon={OctagonAlert}>
            {capitalised(words(flag))}
          </Badge>
        ))}
        {record.duplicate_of && <Badge icon={Copy}>Repeat?</Badge>}
        {warnings.length > 0 && (
          <Badge tone="warn" icon={TriangleAlert} title={warnings.join("\n")}>
            {counted(warnings.length, "warning")}
          </Badge>
        )}
        {missing.length > 0 && <Badge title={missing.join(", ")}>{missing.length} missing</Badge>}
      </span>
    </button>
  );
});
