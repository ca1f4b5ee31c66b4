import { Citations } from "../records/RecordLink";
import { Age } from "../time/Age";
import { Badge } from "../ui/Badge";
import { Section } from "../ui/Section";
import { capitalised, words } from "../ui/words";
import { amount, supplyName } from "./colours";
import { useRequests } from "./queries";

const TONES = { open: "warn", part_filled: "accent", filled: "good" } as const;
const SHOWN = 50;

export function Requests() {
  const requests = useRequests().data ?? [];
  if (requests.length === 0) return null;
  return (
    <Section title="Requested" count={requests.filter(({ status }) => status !== "filled").length}>
      <ul>
        {requests.slice(0, SHOWN).map((request) => (
          <li key={request.event_uuid} className="item">
            <div className="row">
              <strong className="grow clip">
                {request.unit}, {supplyName(request)}
              </strong>
              <Badge tone={TONES[request.status]}>{capitalised(words(request.status))}</Badge>
            </div>
            <p className="small muted">
              {request.quantity === null ? "Asked for" : `${amount(request.quantity, request.uom)} asked for`}{" "}
              <Age of={request.requested_at} />
              {request.received > 0 && `, ${amount(request.received, request.uom)} received`}.{" "}
              {request.warnings.map(capitalised).join(". ")} <Citations uuids={request.sources} />
            </p>
          </li>
        ))}
      </ul>
      {requests.length > SHOWN && <p className="item small muted">The log has the other {requests.length - SHOWN}.</p>}
    </Section>
  );
}
