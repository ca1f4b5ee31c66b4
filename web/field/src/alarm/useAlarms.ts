import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { FieldRecord } from "../api/client";
import { mayBeCasualty, useInbox } from "../inbox/useInbox";
import { openMedevacs } from "../medevac/useMedevacs";
import { usePicture } from "../picture/store";
import { unitOf } from "../records/describe";
import type { Subject } from "../shell/navigation";
import { useNow } from "../time/clock";

export interface Alarm {
  /** The same cause keeps its key, so it sounds until it is acknowledged and then no more. */
  key: string;
  text: string;
  subject: Subject;
}

const REMEMBERED = 2000;

/** Each browser acknowledges for itself: a person at another screen has not heard it. */
const useAcknowledged = create<{ keys: string[] }>()(
  persist(() => ({ keys: [] as string[] }), { name: "beacon.acknowledged" }),
);

export function acknowledge(alarms: Alarm[]): void {
  useAcknowledged.setState(({ keys }) => ({ keys: [...keys, ...alarms.map(({ key }) => key)].slice(-REMEMBERED) }));
}

function about(record: FieldRecord, cause: string, heading: string): Alarm {
  const uuid = record.event_uuid;
  return { key: `${uuid} ${cause}`, text: `${heading}: ${unitOf(record)}`, subject: { type: "record", uuid } };
}

/** The casualty traffic that is overdue, new or unread, and that nobody at this screen has acknowledged. */
export function useAlarms(): Alarm[] {
  const medevacs = usePicture((store) => store.live.medevacs);
  const pending = usePicture((store) => store.live.pending);
  const inbox = useInbox().data?.items ?? [];
  const now = useNow(5000);
  const acknowledged = new Set(useAcknowledged((store) => store.keys));

  const overdue = openMedevacs({ medevacs, pending })
    .filter(({ due_at }) => due_at && Date.parse(due_at) < now)
    .map((record) => about(record, `due ${record.due_at}`, "MEDEVAC overdue"));
  const awaiting = pending
    .filter((record) => record.kind === "medevac")
    .map((record) =>
      record.proposal
        ? about(record, `amended ${record.proposal.summary} ${record.proposal.cancels}`, "MEDEVAC amended")
        : about(record, `new ${record.reported_at}`, "New MEDEVAC"),
    );
  const unread = inbox.filter(mayBeCasualty).map(
    ({ report_uuid: uuid, speaker }): Alarm => ({
      key: uuid,
      text: `Unread casualty traffic${speaker ? `: ${speaker}` : ""}`,
      subject: { type: "message", uuid },
    }),
  );
  return [...overdue, ...awaiting, ...unread].filter(({ key }) => !acknowledged.has(key));
}
