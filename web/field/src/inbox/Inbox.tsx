import { TriangleAlert } from "lucide-react";
import { open, useIsSelected } from "../shell/navigation";
import { Age } from "../time/Age";
import { Badge } from "../ui/Badge";
import { Section } from "../ui/Section";
import { VirtualList } from "../ui/VirtualList";
import { mayBeCasualty, type Report, useInbox } from "./useInbox";

/** The messages that went, whole or in part, into no record. */
export function Inbox() {
  const { data: inbox } = useInbox();
  return (
    <Section
      title="Inbox"
      count={inbox?.count}
      className="inbox"
      tools={inbox?.count === 0 && <span className="age">Every message was read</span>}
    >
      <VirtualList items={inbox?.items ?? []} keyOf={(report) => report.report_uuid} rowHeight={54}>
        {(report) => <InboxRow report={report} />}
      </VirtualList>
    </Section>
  );
}

function InboxRow({ report }: { report: Report }) {
  const uuid = report.report_uuid;
  const selected = useIsSelected(uuid);
  return (
    <button type="button" className="item" aria-current={selected} onClick={() => open({ type: "message", uuid })}>
      <span className="row">
        <span className="grow clip">{report.speaker ?? "Sender not named"}</span>
        {mayBeCasualty(report) && (
          <Badge tone="danger" icon={TriangleAlert}>
            Casualty?
          </Badge>
        )}
        <span className="age">
          <Age of={report.reported_at} />
        </span>
      </span>
      <span className="clip small muted">{report.text.slice(0, 200)}</span>
    </button>
  );
}
