import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import { Remedy } from "./Remedy";

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, danger: OctagonAlert };

interface Props {
  tone?: Tone;
  role?: "alert" | "status";
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "plain", role, actions, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={role}>
      <Icon />
      <p>{typeof children === "string" ? <Remedy text={children} /> : children}</p>
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

/** Why a request failed, if one did. */
export function Failure({ error }: { error: Error | null }) {
  return (
    error && (
      <Notice tone="danger" role="alert">
        {error.message}
      </Notice>
    )
  );
}
