import type { ReactNode } from "react";

export function Labelled({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="labelled" title={hint}>
      <span>{label}</span>
      {children}
    </label>
  );
}
