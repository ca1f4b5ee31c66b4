import { useState } from "react";
import { Button } from "../ui/Button";
import { focusOnMount } from "../ui/focus";

interface Props {
  verb: string;
  disabled: boolean;
  onSubmit: (reason: string | null) => void;
  onCancel: () => void;
}

/** The last step of something that cannot be undone. */
export function ReasonForm({ verb, disabled, onSubmit, onCancel }: Props) {
  const [reason, setReason] = useState("");
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(reason.trim() || null);
      }}
      onKeyDown={(event) => event.key === "Escape" && onCancel()}
    >
      <input
        ref={focusOnMount}
        aria-label="Reason"
        placeholder="Reason (optional)"
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      <Button look="grave" type="submit" disabled={disabled}>
        {verb}
      </Button>
      <Button onClick={onCancel}>Back</Button>
    </form>
  );
}
