import { Ban, Check, Hourglass, PencilLine, Undo2 } from "lucide-react";
import type { FieldRecord } from "../api/client";
import { Badge } from "../ui/Badge";
import { capitalised, words } from "../ui/words";

const LOOKS = {
  pending: { tone: "warn", icon: Hourglass },
  confirmed: { tone: "good", icon: Check },
  recorded: { tone: "plain", icon: undefined },
  rejected: { tone: "plain", icon: Ban },
  retracted: { tone: "plain", icon: Undo2 },
} as const;

export function StatusBadge({ record }: { record: FieldRecord }) {
  if (record.proposal) {
    return (
      <Badge tone="warn" icon={PencilLine}>
        {record.proposal.cancels ? "Cancellation" : "Amendment"}
      </Badge>
    );
  }
  const stage = record.stage === "requested" ? null : record.stage;
  const look = stage === "cancelled" ? LOOKS.rejected : LOOKS[record.status];
  return <Badge {...look}>{capitalised(words(stage ?? record.status))}</Badge>;
}
