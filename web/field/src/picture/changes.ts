import type { FieldRecord, Kind, Schemas } from "../api/client";

export type Picture = Schemas["State"];

/** How many records of each list the page holds. The log reaches the rest. */
export const LIMIT = 200;

const BOARDS = {
  medevac: "medevacs",
  fires: "fires",
  reroute: "reroutes",
  consumption: "consumption",
  event: "events",
} as const satisfies Record<Kind, keyof Picture>;

type Order = (a: FieldRecord, b: FieldRecord) => number;

const oldestFirst: Order = (a, b) =>
  Date.parse(a.reported_at) - Date.parse(b.reported_at) || (a.event_uuid < b.event_uuid ? -1 : 1);
const newestFirst: Order = (a, b) => oldestFirst(b, a);
const mostUrgentFirst: Order = (a, b) => (a.urgency ?? 0) - (b.urgency ?? 0) || oldestFirst(a, b);

export function stands(record: FieldRecord): boolean {
  return record.status === "confirmed" || record.status === "recorded";
}

/** The picture after some changes. A list that they do not touch stays the same object, and so is not drawn again. */
export function withChanges(picture: Picture, { records, counts, seq }: Schemas["Changes"]): Picture {
  const changed = new Set(records.map((record) => record.event_uuid));

  function updated(list: FieldRecord[], belongs: (record: FieldRecord) => boolean, order: Order) {
    const kept = list.filter((record) => !changed.has(record.event_uuid));
    const added = records.filter(belongs);
    return added.length || kept.length < list.length ? [...kept, ...added].sort(order).slice(0, LIMIT) : list;
  }

  const pending = updated(picture.pending, (record) => record.urgency !== null, mostUrgentFirst);
  const next = { ...picture, pending, counts, seq };
  for (const [kind, board] of Object.entries(BOARDS)) {
    next[board] = updated(picture[board], (record) => record.kind === kind && stands(record), newestFirst);
  }
  return next;
}

export function findRecord(picture: Picture, uuid: string): FieldRecord | undefined {
  const lists = [picture.pending, ...Object.values(BOARDS).map((board) => picture[board])];
  return lists.flat().find((record) => record.event_uuid === uuid);
}
