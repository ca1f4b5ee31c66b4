import { useState } from "react";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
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
    <Form className="row" onSubmit={() => onSubmit(reason.trim() || null)} onCancel={onCancel}>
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
    </Form>
  );
}
