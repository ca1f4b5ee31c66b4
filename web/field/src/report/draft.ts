import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { showQueue, useNavigation } from "../shell/navigation";

export const REPORT_BOX_ID = "report-text";

/** What is in the report box. It outlives a reload, and each tab has its own. */
export const useDraft = create<{ text: string; sender: string; time: string }>()(
  persist(() => ({ text: "", sender: "", time: "" }), {
    name: "beacon.draft",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function setText(text: string): void {
  useDraft.setState({ text });
  useNavigation.setState({ drafting: text.trim() !== "" });
}

export function focusReportBox(): void {
  showQueue();
  // On a phone the box is not on the screen until the next frame.
  requestAnimationFrame(() => document.getElementById(REPORT_BOX_ID)?.focus());
}

/** Put a text in the box for correction, after whatever is there. */
export function redraft(text: string, sender?: string | null): void {
  setText([useDraft.getState().text.trim(), text].filter(Boolean).join("\n"));
  if (sender) useDraft.setState({ sender });
  focusReportBox();
}
