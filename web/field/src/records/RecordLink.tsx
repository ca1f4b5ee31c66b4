import { useState } from "react";
import { openRecord } from "../shell/navigation";
import { shortId } from "./describe";

const FIRST_FEW = 1;

export function RecordLink({ uuid }: { uuid: string }) {
  return (
    <button type="button" className="link mono" title="Open this record" onClick={() => openRecord(uuid)}>
      {shortId(uuid)}
    </button>
  );
}

/** The records that a conclusion rests on. */
export function Citations({ uuids }: { uuids: string[] }) {
  const [all, setAll] = useState(false);
  const shown = all ? uuids : uuids.slice(0, FIRST_FEW);
  return (
    <span className="citations">
      {shown.map((uuid) => (
        <RecordLink key={uuid} uuid={uuid} />
      ))}
      {shown.length < uuids.length && (
        <button type="button" className="link" title="Show every source" onClick={() => setAll(true)}>
          +{uuids.length - shown.length}
        </button>
      )}
    </span>
  );
}
