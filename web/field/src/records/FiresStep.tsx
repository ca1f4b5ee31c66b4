import { useState } from "react";
import type { FieldRecord } from "../api/client";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { focusOnMount } from "../ui/focus";
import { spacedGrid } from "../ui/words";
import { latestValues, textOf } from "./describe";

interface Props {
  record: FieldRecord;
  disabled: boolean;
  onConfirm: () => void;
  onCancel: () => void;
}

/** The second step of confirming a call for fire. No repeated click or key gets through it. */
export function FiresStep({ record, disabled, onConfirm, onCancel }: Props) {
  const [checked, setChecked] = useState(false);
  const grid = textOf(latestValues(record).fields, "grid");
  return (
    <Form className="stack" onSubmit={onConfirm} onCancel={onCancel}>
      <label className="row">
        <input type="checkbox" ref={focusOnMount} checked={checked} onChange={() => setChecked(!checked)} />
        <span>
          I have checked <strong className="mono">{grid ? spacedGrid(grid) : "the location"}</strong> against the
          observer's words, and read the warnings.
        </span>
      </label>
      <div className="row">
        <Button onClick={onCancel}>Back</Button>
        <span className="grow" />
        <Button look="grave" type="submit" disabled={disabled || !checked}>
          Confirm the call for fire
        </Button>
      </div>
    </Form>
  );
}
