import { useState } from "react";
import type { Line } from "./layout";
import type { Edits } from "./values";

export type Editor = ReturnType<typeof useEditor>;

function focusFirstControl(line: HTMLElement | null): void {
  line?.querySelector<HTMLElement>("input, select")?.focus();
}

/** Which lines of a form are open for editing, and what has been typed into them. */
export function useEditor(initial?: Edits) {
  const [opened, setOpened] = useState<string[] | "all">(initial ? "all" : []);
  const [edits, setEdits] = useState(initial ?? {});
  return {
    edits,
    active: opened.length > 0,
    isOpen: (line: Line) => opened === "all" || opened.includes(line.label),
    open: (line: Line) => setOpened((lines) => (lines === "all" ? lines : [...lines, line.label])),
    openAll: () => setOpened("all"),
    set: (name: string, value: Edits[string]) => setEdits((earlier) => ({ ...earlier, [name]: value })),
    close: () => {
      setOpened([]);
      setEdits({});
    },
    /** Puts the cursor in the line that was opened last or, of a whole form, in the unit's. */
    focusRef: (line: Line) =>
      (opened === "all" ? line.fields.includes("unit") : opened.at(-1) === line.label) ? focusFirstControl : undefined,
  };
}
