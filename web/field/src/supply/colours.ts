import { Ban, CircleCheck, CircleHelp, OctagonAlert, TriangleAlert } from "lucide-react";
import type { Schemas } from "../api/client";
import { rounded } from "../ui/words";

type Forecast = Schemas["Forecast"];

const LOOKS = {
  green: { tone: "good", icon: CircleCheck },
  amber: { tone: "warn", icon: TriangleAlert },
  red: { tone: "danger", icon: OctagonAlert },
  black: { tone: "danger", icon: Ban },
  unknown: { tone: "plain", icon: CircleHelp },
} as const;

export const COLOURS = ["green", "amber", "red", "black"] as const;

/** Each colour has a shape of its own. */
export function lookOf(colour: Forecast["colour"]) {
  return LOOKS[colour ?? "unknown"];
}

export function supplyName({ item, supply_class }: Pick<Forecast, "item" | "supply_class">): string {
  return item ?? `class ${supply_class}`;
}

export function amount(quantity: number, uom: string | null): string {
  return uom === "percent" ? `${rounded(quantity)}%` : `${rounded(quantity)} ${uom ?? ""}`.trim();
}
