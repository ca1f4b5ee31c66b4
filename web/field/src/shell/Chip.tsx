import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "../ui/Badge";
import { Explained } from "../ui/Explained";

interface Props {
  icon: LucideIcon;
  name: string;
  tone?: Tone;
  title?: string | null;
  onClick?: () => void;
  children?: ReactNode;
}

/** How one part stands, in the status bar. */
export function Chip({ icon: Icon, name, tone = "plain", title, onClick, children }: Props) {
  const Tag = onClick ? "button" : "span";
  return (
    <Tag className="chip" data-tone={tone} title={title ?? undefined} onClick={onClick}>
      <Icon />
      <Explained text={name} /> <b>{children}</b>
    </Tag>
  );
}
