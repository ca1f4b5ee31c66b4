import { X } from "lucide-react";
import { KINDS, shortId } from "../records/describe";
import { openRecord } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Explained } from "../ui/Explained";
import { Notice } from "../ui/Notice";
import { useOutbox } from "./outbox";

/** What to say back to the sender of the last report. */
export function ReadBack() {
  const reply = useOutbox((outbox) => outbox.readBack);
  if (!reply) return null;
  return (
    <div className="read-back" role="status" aria-label="Read-back">
      <div className="row">
        <h3 className="eyebrow grow">Read-back</h3>
        <span className="age" title="The engine that read it">
          {reply.engine}
        </span>
        <Button
          look="quiet"
          icon={X}
          label="Close the read-back"
          onClick={() => useOutbox.setState({ readBack: null })}
        />
      </div>
      <p className="verbatim">
        <Explained text={reply.response} />
      </p>
      {reply.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <p className="row wrap">
        {reply.records.map(({ event_uuid: uuid, kind }) => (
          <button key={uuid} type="button" className="link" onClick={() => openRecord(uuid)}>
            {KINDS[kind].name} {shortId(uuid)}
          </button>
        ))}
      </p>
    </div>
  );
}
