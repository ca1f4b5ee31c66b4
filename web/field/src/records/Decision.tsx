import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FieldRecord } from "../api/client";
import { Button } from "../ui/Button";
import { useShortcut } from "../ui/useShortcut";
import { latestValues } from "./describe";
import { FiresStep } from "./FiresStep";
import type { Actions } from "./queries";
import { ReasonForm } from "./ReasonForm";

interface Props {
  record: FieldRecord;
  actions: Actions;
  disabled: boolean;
  children: ReactNode;
}

export function Decision({ record, actions, disabled, children }: Props) {
  const [step, setStep] = useState<"fires" | "reason" | null>(null);
  const cancels = record.proposal?.cancels;
  const blocked = disabled || Boolean(latestValues(record).obstacle && !cancels);
  const confirm = () => actions.mutate({ do: "confirm" });
  const beginConfirming = record.kind === "fires" && !cancels ? () => setStep("fires") : confirm;
  useShortcut("c", beginConfirming, !blocked && !step);
  useShortcut("r", () => setStep("reason"), !disabled && !step);

  const shared = { disabled, onCancel: () => setStep(null) };
  if (step === "fires") return <FiresStep record={record} onConfirm={confirm} {...shared} />;
  if (step === "reason") {
    return <ReasonForm verb="Reject" onSubmit={(reason) => actions.mutate({ do: "reject", reason })} {...shared} />;
  }
  return (
    <div className="row decision">
      <Button look="primary" icon={Check} shortcut="C" disabled={blocked} onClick={beginConfirming}>
        Confirm{record.proposal && (cancels ? " cancellation" : " amendment")}
      </Button>
      <Button icon={X} shortcut="R" disabled={disabled} onClick={() => setStep("reason")}>
        Reject
      </Button>
      {children}
    </div>
  );
}
