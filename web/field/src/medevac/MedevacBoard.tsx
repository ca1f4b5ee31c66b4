import { Ambulance } from "lucide-react";
import type { FieldRecord } from "../api/client";
import { precedenceOf } from "../records/describe";
import { useShownTime } from "../time/clock";
import { Empty } from "../ui/Empty";
import { Section } from "../ui/Section";
import { VirtualList } from "../ui/VirtualList";
import { MedevacRow } from "./MedevacRow";
import { useMedevacs } from "./useMedevacs";
import "./medevac.css";

function Rows({ records }: { records: FieldRecord[] }) {
  return (
    <VirtualList items={records} keyOf={(record) => record.event_uuid} rowHeight={80}>
      {(record) => <MedevacRow record={record} />}
    </VirtualList>
  );
}

export function MedevacBoard() {
  const { open } = useMedevacs();
  return (
    <Section title="MEDEVAC board" count={open.length}>
      {open.length > 0 ? (
        <Rows records={open} />
      ) : (
        <Empty icon={Ambulance} title="Nobody awaits evacuation">
          Report casualties, and each request counts down here.
        </Empty>
      )}
    </Section>
  );
}

/** The board with its totals, beside the missions that have ended. */
export function MedevacView() {
  const { open, closed } = useMedevacs();
  const now = useShownTime(5000);
  const distinct = open.filter((record) => !record.duplicate_of);
  const totals = {
    "Patients not yet delivered": distinct.reduce((sum, { fields }) => sum + Number(fields.patients ?? 0), 0),
    "Urgent requests": distinct.filter(({ fields }) => (precedenceOf(fields) ?? "urgent").startsWith("urgent")).length,
    "Not confirmed": distinct.filter(({ status }) => status === "pending").length,
    Overdue: distinct.filter(({ due_at }) => due_at && Date.parse(due_at) < now).length,
  };
  return (
    <>
      <dl className="totals">
        {Object.entries(totals).map(([name, total]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{total}</dd>
          </div>
        ))}
      </dl>
      <div className="pair">
        <MedevacBoard />
        <Section title="Ended" count={closed.length}>
          {closed.length > 0 ? (
            <Rows records={closed} />
          ) : (
            <Empty icon={Ambulance} title="No mission has ended">
              Mark one delivered or cancelled, and it moves here.
            </Empty>
          )}
        </Section>
      </div>
    </>
  );
}
