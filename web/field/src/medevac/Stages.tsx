import type { FieldRecord } from "../api/client";
import type { Actions } from "../records/queries";
import { capitalised, words } from "../ui/words";

const STAGES = ["requested", "dispatched", "picked_up", "delivered"] as const;
const WITH_CANCELLED = [...STAGES, "cancelled"] as const;

export function nextStage({ stage }: FieldRecord) {
  return stage ? STAGES[WITH_CANCELLED.indexOf(stage) + 1] : undefined;
}

/** How far a MEDEVAC has come. */
export function StageTrack({ record }: { record: FieldRecord }) {
  const reached = record.stage && record.stage !== "cancelled" ? STAGES.indexOf(record.stage) : -1;
  return (
    <span className="track">
      {STAGES.map((stage, index) => (
        <i key={stage} data-reached={index <= reached} />
      ))}
      {capitalised(words(record.stage ?? "not confirmed"))}
    </span>
  );
}

interface Props {
  record: FieldRecord;
  actions: Actions;
  disabled: boolean;
}

/** Sets any stage. Going back is logged as the correction that it is. */
export function StageMenu({ record, actions, disabled }: Props) {
  const current = WITH_CANCELLED.indexOf(record.stage ?? "requested");
  function move(index: number) {
    const stage = WITH_CANCELLED[index];
    if (stage) actions.mutate({ do: "stage", stage, correction: index < current || record.stage === "delivered" });
  }
  return (
    <select
      className="fit"
      aria-label="Stage"
      value={current}
      disabled={disabled}
      onChange={(event) => move(Number(event.target.value))}
    >
      {WITH_CANCELLED.map((stage, index) => (
        <option key={stage} value={index}>
          {capitalised(words(stage))}
        </option>
      ))}
    </select>
  );
}
