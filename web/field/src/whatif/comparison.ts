import { create } from "zustand";
import type { Schemas } from "../api/client";

export const NOTHING_ASSUMED = { close: "", from: "", to: "", unit: "", item: "", rise: "", due: "", late: "" };

export type Answers = typeof NOTHING_ASSUMED;

/** The question and its answer, which the map draws too. */
export const useComparison = create<{ answers: Answers; comparison?: Schemas["Comparison"] }>(() => ({
  answers: NOTHING_ASSUMED,
}));

export function assumptionsOf({ close, from, to, unit, item, rise, due, late }: Answers): Schemas["Assumptions"] {
  return {
    close: close.split(";").flatMap((name) => name.trim() || []),
    routes: from.trim() && to.trim() ? [{ from, to }] : [],
    unit: unit.trim() || null,
    item: item.trim() || null,
    use_factor: 1 + Number(rise) / 100,
    resupply_in_hours: due ? Number(due) : null,
    resupply_late_hours: Number(late),
  };
}
