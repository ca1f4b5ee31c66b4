import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** What stands in for an empty list. Its text says what to do next. */
export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
