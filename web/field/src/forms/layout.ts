import type { Kind } from "../api/client";
import type { FormSpec } from "./schema";

/** One line of a form. */
export interface Line {
  label: string;
  fields: string[];
  /** Its number or letter on the printed card. */
  mark?: string;
  /** The names in a record's `missing` that point at this line, if they are not just its fields. */
  needs?: string[];
}

const LOCATION = ["grid", "partial_grid", "place", "lat", "lon"];
const TIME = { label: "Time", fields: ["time", "time_zone", "day", "month", "year"] };

export const PRECEDENCE = ["urgent", "urgent_surgical", "priority", "routine", "convenience"];
const PATIENT_TYPE = ["litter", "ambulatory"];
const NATIONALITY = ["us_military", "us_civilian", "non_us_military", "non_us_civilian", "epw"];
export const PATIENT_COUNTS = [...PRECEDENCE, ...PATIENT_TYPE, ...NATIONALITY];

const LAYOUTS: Record<Kind, Line[]> = {
  medevac: [
    { label: "Unit", fields: ["unit"] },
    { label: "Patients", fields: ["patients"] },
    { mark: "1", label: "Pickup site", fields: LOCATION },
    { mark: "2", label: "Radio", fields: ["frequency", "callsign"] },
    { mark: "3", label: "Precedence", fields: PRECEDENCE, needs: ["precedence"] },
    { mark: "4", label: "Equipment", fields: ["equipment"] },
    { mark: "5", label: "Patient type", fields: PATIENT_TYPE },
    { mark: "6", label: "Security", fields: ["security"] },
    { mark: "7", label: "Marking", fields: ["marking"] },
    { mark: "8", label: "Nationality", fields: NATIONALITY },
    { mark: "9", label: "CBRN, terrain", fields: ["cbrn", "terrain"] },
    { mark: "Z", label: "Zap number", fields: ["zap"] },
    { mark: "M", label: "Mechanism", fields: ["mechanism"] },
    { mark: "I", label: "Injuries", fields: ["injuries"] },
    { mark: "S", label: "Signs", fields: ["signs"] },
    { mark: "T", label: "Treatment", fields: ["treatment"] },
    TIME,
  ],
  fires: [
    { label: "Observer", fields: ["unit"] },
    { label: "Mission", fields: ["mission"] },
    { label: "Location", fields: LOCATION },
  ],
  reroute: [],
  consumption: [
    { label: "Unit", fields: ["unit"] },
    { label: "Supply", fields: ["item", "supply_class"] },
    { label: "Measure", fields: ["measure"] },
    { label: "Amount", fields: ["quantity", "uom", "percent", "status"] },
    { label: "Period", fields: ["hours"] },
    TIME,
  ],
  event: [
    { label: "Type", fields: ["type"] },
    { label: "From", fields: ["unit"] },
    { label: "Location", fields: LOCATION },
    TIME,
  ],
};

/** The lines of a form: those laid out above, then one for each other field that a person can fill in. */
export function linesOf(kind: Kind, spec: FormSpec): Line[] {
  const placed = new Set(LAYOUTS[kind].flatMap((line) => line.fields));
  const others = Object.values(spec).filter((field) => !placed.has(field.name) && field.control !== "computed");
  return [...LAYOUTS[kind], ...others.map((field) => ({ label: field.title, fields: [field.name] }))];
}

export function lacks(line: Line, missing: string[]): boolean {
  return (line.needs ?? line.fields).some((name) => missing.includes(name));
}

/** A 9-line always shows its nine lines. */
export function isNumbered(line: Line): boolean {
  return /\d/.test(line.mark ?? "");
}
