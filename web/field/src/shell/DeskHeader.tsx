import { type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Explained } from "../ui/Explained";
import { closeDesk } from "./navigation";

interface Props {
  icon: LucideIcon;
  kind: string;
  title?: string;
  tools?: ReactNode;
  onClose?: () => void;
  children: ReactNode;
}

export function DeskHeader({ icon: Icon, kind, title, tools, onClose = closeDesk, children }: Props) {
  return (
    <header className="desk-header">
      <div className="row">
        <Icon />
        <h2 className="grow clip" title={title}>
          <Explained text={kind} /> {title && <span>{title}</span>}
        </h2>
        {tools}
        <Button look="quiet" icon={X} label="Close" onClick={onClose} />
      </div>
      <div className="row wrap small muted">{children}</div>
    </header>
  );
}
