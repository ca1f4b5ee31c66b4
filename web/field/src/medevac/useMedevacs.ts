import { useMemo } from "react";
import type { FieldRecord } from "../api/client";
import type { Picture } from "../picture/changes";
import { useShown } from "../picture/store";
import { isOpen } from "../records/describe";

const dueAt = (record: FieldRecord) => (record.due_at ? Date.parse(record.due_at) : Number.MAX_SAFE_INTEGER);

/** Every MEDEVAC that is under way or awaits a decision, the soonest due first. */
export function openMedevacs({ medevacs, pending }: Pick<Picture, "medevacs" | "pending">): FieldRecord[] {
  const undecided = pending.filter((record) => record.kind === "medevac" && record.status === "pending");
  return [...undecided, ...medevacs.filter(isOpen)].sort((a, b) => dueAt(a) - dueAt(b));
}

export function useMedevacs() {
  const medevacs = useShown((picture) => picture.medevacs);
  const pending = useShown((picture) => picture.pending);
  return useMemo(
    () => ({ open: openMedevacs({ medevacs, pending }), closed: medevacs.filter((record) => !isOpen(record)) }),
    [medevacs, pending],
  );
}
