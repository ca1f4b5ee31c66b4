import { Ambulance, Crosshair, Flag, type LucideIcon, Package, Route } from "lucide-react";
import type { FieldRecord, Fields, Kind } from "../api/client";
import { PRECEDENCE } from "../forms/layout";

export const KINDS: Record<Kind, { name: string; icon: LucideIcon }> = {
  medevac: { name: "MEDEVAC", icon: Ambulance },
  fires: { name: "Call for fire", icon: Crosshair },
  reroute: { name: "Route request", icon: Route },
  consumption: { name: "Supply report", icon: Package },
  event: { name: "Event", icon: Flag },
};

export function isKind(name: string): name is Kind {
  return name in KINDS;
}

export function textOf(fields: Fields, name: string): string | undefined {
  const value = fields[name];
  return typeof value === "string" ? value : undefined;
}

export function unitOf(record: FieldRecord): string {
  return textOf(record.fields, "unit") ?? record.sender ?? "Unit not named";
}

/** The values with any proposed amendment applied. */
export function latestValues(record: FieldRecord) {
  return record.proposal ?? record;
}

/** The most pressing precedence that any patient has. */
export function precedenceOf(fields: Fields): string | undefined {
  return PRECEDENCE.find((name) => fields[name]);
}

export function stillCounts(record: FieldRecord): boolean {
  return record.status !== "rejected" && record.status !== "retracted";
}

/** Whether it still counts and, if it is a MEDEVAC, is still under way. */
export function isOpen(record: FieldRecord): boolean {
  return stillCounts(record) && record.stage !== "delivered" && record.stage !== "cancelled";
}

export function shortId(uuid: string): string {
  return uuid.slice(0, 8);
}
