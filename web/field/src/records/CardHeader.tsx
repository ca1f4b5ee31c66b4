import { Printer } from "lucide-react";
import type { FieldRecord } from "../api/client";
import { Countdown } from "../medevac/Countdown";
import { usePicture } from "../picture/store";
import { DeskHeader } from "../shell/DeskHeader";
import { Age } from "../time/Age";
import { useTimes } from "../time/format";
import { Button } from "../ui/Button";
import { printText } from "../ui/print";
import { KINDS, shortId, unitOf } from "./describe";
import type { RecordDetail } from "./queries";
import { StatusBadge } from "./StatusBadge";

export function CardHeader({ record, detail }: { record: FieldRecord; detail?: RecordDetail }) {
  const times = useTimes();
  const exercise = usePicture((store) => store.live.exercise);
  const { name, icon } = KINDS[record.kind];

  function print({ event_uuid, status, reported_at, printed, printed_proposal, message }: RecordDetail) {
    const parts = [
      exercise && "EXERCISE: FICTIONAL DATA",
      `${shortId(event_uuid)}, ${status}, reported ${times.dated(reported_at)}`,
      printed,
      printed_proposal && `Proposed, and not confirmed:\n${printed_proposal}`,
      message && `Message:\n${message}`,
    ];
    printText(parts.filter(Boolean).join("\n\n"));
  }

  return (
    <DeskHeader
      icon={icon}
      kind={name}
      title={unitOf(record)}
      tools={
        <Button look="quiet" icon={Printer} label="Print" disabled={!detail} onClick={() => detail && print(detail)} />
      }
    >
      <StatusBadge record={record} />
      <Countdown record={record} />
      <span>
        {times.zoned(record.reported_at)}, <Age of={record.reported_at} />
      </span>
      <span className="grow" />
      <span title={`Its id, and the engine that made it. Version ${record.version}.`}>
        <code>{shortId(record.event_uuid)}</code> · {record.engine}
      </span>
    </DeskHeader>
  );
}
