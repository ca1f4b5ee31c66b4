import type { FieldRecord, Schemas } from "../api/client";
import { Evidence } from "../forms/Evidence";
import { Messages } from "../forms/Messages";
import { useTimes } from "../time/format";
import { latestValues } from "./describe";

interface Props {
  record: FieldRecord;
  reports: Schemas["Report"][];
  lit: string[];
  onLight: (names: string[]) => void;
}

/** The message that a record was read from, and each later one about it. */
export function Sources({ record, reports, lit, onLight }: Props) {
  const times = useTimes();
  const { evidence, sources } = latestValues(record);
  const evidenceIn = (uuid: string) =>
    Object.fromEntries(Object.entries(evidence).filter(([name]) => (sources[name] ?? record.report_uuid) === uuid));
  return (
    <Messages lit={lit}>
      {reports.map(({ report_uuid: uuid, text, unread, speaker, reported_at }) => (
        <figure key={uuid}>
          <Evidence text={text} evidence={evidenceIn(uuid)} unread={unread} lit={lit} onLight={onLight} />
          <figcaption>
            {uuid === record.report_uuid ? "As received" : "Later message"}
            {speaker && ` from ${speaker}`}, {times.brief(reported_at)}
          </figcaption>
        </figure>
      ))}
    </Messages>
  );
}
