import type { Feature } from "geojson";
import type { FieldRecord } from "../api/client";
import { isOpen, textOf, unitOf } from "../records/describe";
import { duration, HOUR, hours } from "../time/format";
import { capitalised, words } from "../ui/words";
import { feature, pointAt } from "./geojson";

const STALE_AFTER = 2 * HOUR;

export const FRIENDLY_UNIT = "SFGPU";
export const POINT_OF_INTEREST = "GFGPGPRI";
const EVENT_SYMBOLS: Record<string, string> = {
  position: FRIENDLY_UNIT,
  contact: "SHGPU",
  indirect_fire: "OHVPE",
  ied: "SHGPEXI",
  drone: "SUAPMFQ",
  sighting: "SUGPU",
  equipment: "SFGDEV",
  cbrn: "GHGPGPRI",
  route_blocked: "GHGPGPRI",
};

export interface Marker {
  point: number[];
  /** Its MIL-STD-2525C code, without the trailing dashes. */
  sidc: string;
  label: string;
  /** When it was last known to be there. One without a time never fades. */
  seen?: string | null;
  /** Set where its source says when it fades. */
  stale?: boolean;
  uuid?: string;
}

export function symbolOf(marker: Marker, now: number): Feature {
  const { point, sidc, label, seen, uuid } = marker;
  const age = seen ? now - Date.parse(seen) : 0;
  const stale = marker.stale ?? age > STALE_AFTER;
  return feature(pointAt(point), {
    uuid,
    stale,
    sidc: sidc.padEnd(15, "-"),
    label: stale ? `${label} (${age < HOUR ? duration(age) : hours(age / HOUR)})` : label,
    // Who is drawn on top, and who gets room for a label: casualties, then units, then whatever is recent.
    rank: (seen ? 0 : 4) + (sidc === FRIENDLY_UNIT ? 2 : 0) + Number(!stale),
  });
}

const happenedAt = (record: FieldRecord) => textOf(record.fields, "occurred_at") ?? record.reported_at;

function markerOf(record: FieldRecord, unitName: (name: string) => string): Marker[] {
  const { point, event_uuid: uuid, fields, kind } = record;
  if (!point || !isOpen(record)) return [];
  // A symbol's fourth letter says whether it is present or only anticipated.
  const [state, doubt] = record.status === "pending" ? ["A", "?"] : ["P", ""];
  if (kind === "medevac") return [{ point, uuid, sidc: `GFS${state}PY`, label: `MEDEVAC${doubt}` }];
  if (kind === "fires") {
    return [{ point, uuid, sidc: `GFF${state}PTS`, label: `Call for fire${doubt}`, seen: record.reported_at }];
  }
  const type = textOf(fields, "type") ?? "event";
  const label = type === "position" ? unitName(unitOf(record)) : capitalised(words(type));
  return [{ point, uuid, label, sidc: EVENT_SYMBOLS[type] ?? POINT_OF_INTEREST, seen: happenedAt(record) }];
}

/** A marker for each record that has a place. A unit has only its latest position. */
export function markersOf(records: FieldRecord[], unitName: (name: string) => string): Marker[] {
  const oldestFirst = records.toSorted((a, b) => Date.parse(happenedAt(a)) - Date.parse(happenedAt(b)));
  const markers = oldestFirst.flatMap((record) => markerOf(record, unitName));
  const keyOf = ({ sidc, label, uuid }: Marker) => (sidc === FRIENDLY_UNIT ? label.toLowerCase() : uuid);
  return [...new Map(markers.map((marker) => [keyOf(marker), marker])).values()];
}
