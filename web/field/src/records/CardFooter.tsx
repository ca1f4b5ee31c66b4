import { Pencil, Undo2 } from "lucide-react";
import { useState } from "react";
import { useMay } from "../access/session";
import type { FieldRecord } from "../api/client";
import type { Editor } from "../forms/useEditor";
import { StageMenu } from "../medevac/Stages";
import { NextButton } from "../queue/NextButton";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { Decision } from "./Decision";
import { stillCounts } from "./describe";
import { Holders } from "./Holders";
import type { Actions } from "./queries";
import { ReasonForm } from "./ReasonForm";

interface Props {
  record: FieldRecord;
  actions: Actions;
  editor: Editor;
  /** Set while the card is behind the record. */
  locked: boolean;
}

export function CardFooter({ record, actions, editor, locked }: Props) {
  const disabled = locked || actions.isPending;
  const controls = { record, actions, editor, disabled };
  return (
    <footer className="card-footer">
      {!locked && <Failure error={actions.error} />}
      <Holders record={record} />
      {/* A step that was begun on one version is not carried over to the next. */}
      <Controls key={record.version} {...controls} />
    </footer>
  );
}

function Controls({ record, actions, editor, disabled }: Omit<Props, "locked"> & { disabled: boolean }) {
  const [retracting, setRetracting] = useState(false);
  if (!useMay("operator")) {
    return (
      <div className="row">
        <p className="grow small muted">Only an operator can decide on a record or change it.</p>
        <NextButton />
      </div>
    );
  }
  if (editor.active) {
    const discard = () => {
      editor.close();
      actions.reset();
    };
    return (
      <div className="row">
        <Button look="primary" type="submit" form="record-form" disabled={disabled}>
          {record.status === "confirmed" ? "Propose the change" : "Save"}
        </Button>
        <Button onClick={discard}>Cancel</Button>
      </div>
    );
  }
  const edit = (
    <Button icon={Pencil} shortcut="E" onClick={editor.openAll}>
      Edit
    </Button>
  );
  if (record.urgency !== null) {
    return (
      <Decision record={record} actions={actions} disabled={disabled}>
        {edit}
      </Decision>
    );
  }
  if (retracting) {
    return (
      <ReasonForm
        verb="Retract"
        disabled={disabled}
        onSubmit={(reason) => actions.mutate({ do: "retract", reason })}
        onCancel={() => setRetracting(false)}
      />
    );
  }
  return (
    <div className="row wrap">
      {record.stage && <StageMenu record={record} actions={actions} disabled={disabled} />}
      {stillCounts(record) && (
        <>
          {edit}
          <Button icon={Undo2} disabled={disabled} onClick={() => setRetracting(true)}>
            Retract
          </Button>
        </>
      )}
      <span className="grow" />
      <NextButton />
    </div>
  );
}
