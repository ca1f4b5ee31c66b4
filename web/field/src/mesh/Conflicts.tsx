import { useQuery } from "@tanstack/react-query";
import { api, reply } from "../api/client";
import { KINDS, unitOf } from "../records/describe";
import { openRecord } from "../shell/navigation";
import { Section } from "../ui/Section";

export function Conflicts() {
  const { data: records } = useQuery({
    queryKey: ["conflicts"],
    queryFn: () => reply(api.GET("/mesh/conflicts")),
    meta: { topics: ["record"] },
  });
  return (
    <Section title="Conflicts to review" count={records?.length}>
      {records?.map((record) => (
        <button key={record.event_uuid} type="button" className="item" onClick={() => openRecord(record.event_uuid)}>
          <span>
            <strong>{KINDS[record.kind].name}</strong> {unitOf(record)}
          </span>
          <span className="small muted">{record.conflicts.join(". ")}</span>
        </button>
      ))}
    </Section>
  );
}
