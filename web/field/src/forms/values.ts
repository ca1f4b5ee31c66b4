import type { Fields } from "../api/client";
import { spacedGrid, words } from "../ui/words";
import { PATIENT_COUNTS } from "./layout";
import type { FieldSpec, FormSpec } from "./schema";

/** What has been typed or picked, by field. An empty one clears its field. */
export type Edits = Record<string, string | string[]>;

const PHRASES: Record<string, (value: string) => string> = {
  grid: spacedGrid,
  partial_grid: (value) => `sent as ${spacedGrid(value)}`,
  lat: (value) => `lat ${value}`,
  lon: (value) => `lon ${value}`,
  frequency: (value) => `${Number(value).toFixed(3).replace(/0$/, "")} MHz`,
  supply_class: (value) => `class ${value}`,
  quantity: (value) => Number(value).toLocaleString("en"),
  percent: (value) => `${value}%`,
  hours: (value) => `${value} h`,
  time_zone: (value) => `zone ${value}`,
  day: (value) => `day ${value}`,
  month: (value) => `month ${value}`,
};

/** A field's value as it reads on its line. */
export function said(field: FieldSpec, value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (PATIENT_COUNTS.includes(field.name)) return `${value} ${field.title.replace(/^[A-Z](?=[a-z])/, lower)}`;
  const parts = [value].flat().map(String);
  const text = (field.options.length ? parts.map(words) : parts).join(", ");
  return PHRASES[field.name]?.(text) ?? text;
}

function lower(text: string): string {
  return text.toLowerCase();
}

/** A stored value as its control holds it. */
export function toInput(field: FieldSpec, value: unknown): string | string[] {
  const parts = [value ?? []].flat().map(String);
  return field.control === "choices" ? parts : parts.join("; ");
}

function fromInput(field: FieldSpec | undefined, input: string | string[]): unknown {
  if (Array.isArray(input)) return input.length ? input : null;
  const text = input.trim();
  if (!text) return null;
  switch (field?.control) {
    case "number":
      // What is no plain number goes as it was typed, for the node to refuse: "1,500" could be read two ways.
      return /^[-+]?\d*\.?\d+$/.test(text) ? Number(text) : text;
    case "switch":
      return text === "true";
    case "names":
      return text.split(/\s*;\s*/).filter(Boolean);
    default:
      return text;
  }
}

/** The edits as the node takes them. */
export function toFields(spec: FormSpec, edits: Edits): Fields {
  return Object.fromEntries(Object.entries(edits).map(([name, input]) => [name, fromInput(spec[name], input)]));
}

export function differing(before: Fields, after: Fields): string[] {
  const names = Object.keys({ ...before, ...after });
  return names.filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
}
