import { useMay } from "../access/session";
import type { FieldRecord } from "../api/client";
import { Button } from "../ui/Button";
import { Explained } from "../ui/Explained";
import { Notice } from "../ui/Notice";
import { latestValues, shortId, stillCounts } from "./describe";
import type { Actions } from "./queries";
import { RecordLink } from "./RecordLink";

const FLAGS = {
  check_fire: "CHECK FIRE: the observer has called this off. Pass that on by voice now.",
  cancelled_by_sender: "The sender has cancelled this request.",
};

/** All that a person should know before they act on a record, gravest first. */
export function Cautions({ record, actions }: { record: FieldRecord; actions: Actions }) {
  const { warnings, obstacle } = latestValues(record);
  const repeated = stillCounts(record) && record.duplicate_of;
  // That warning has a notice of its own, with the ways to settle it.
  const others = warnings.filter((warning) => !(repeated && warning.endsWith(`duplicate of ${shortId(repeated)}`)));
  const mayDecide = useMay("operator");
  const button = (action: "merge" | "review", text: string) => (
    <Button disabled={actions.isPending} onClick={() => actions.mutate({ do: action })}>
      {text}
    </Button>
  );
  return (
    <div className="cautions" aria-live="polite">
      {record.flags.map((flag) => (
        <Notice key={flag} tone="danger">
          <strong>{FLAGS[flag]}</strong>
        </Notice>
      ))}
      {obstacle && record.urgency !== null && <Notice tone="danger">It cannot be confirmed yet: {obstacle}.</Notice>}
      {record.conflicts.length > 0 && (
        <Notice tone="danger" actions={mayDecide && button("review", "Mark as seen")}>
          <strong>Two nodes disagreed.</strong> {record.conflicts.join(". ")}.
        </Notice>
      )}
      {record.proposal && (
        <Notice tone="accent">
          {record.proposal.cancels ? "The sender has withdrawn this request." : "An amendment is proposed."} What was
          confirmed stands until you decide.
        </Notice>
      )}
      {repeated && (
        <Notice
          tone="warn"
          actions={
            mayDecide && (
              <>
                {button("merge", "Merge")}
                {button("review", "Keep both")}
              </>
            )
          }
        >
          This seems to repeat <RecordLink uuid={repeated} />.
        </Notice>
      )}
      {record.merged_into && (
        <Notice>
          Merged into <RecordLink uuid={record.merged_into} />.
        </Notice>
      )}
      {others.map((warning) => (
        <Notice key={warning} tone={warning.includes("DANGER CLOSE") ? "danger" : "warn"}>
          <Explained text={warning} />
        </Notice>
      ))}
    </div>
  );
}
