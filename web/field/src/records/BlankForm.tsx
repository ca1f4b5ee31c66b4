import { useMutation } from "@tanstack/react-query";
import { api, type Kind, reply } from "../api/client";
import { FormSheet } from "../forms/FormSheet";
import { useFormSpec } from "../forms/schema";
import { useEditor } from "../forms/useEditor";
import { toFields } from "../forms/values";
import { DeskHeader } from "../shell/DeskHeader";
import { closeDesk, openRecord } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Failure } from "../ui/Notice";
import { KINDS } from "./describe";

export function BlankForm({ kind }: { kind: Kind }) {
  const spec = useFormSpec(kind);
  const editor = useEditor({});
  const typed = spec ? toFields(spec, editor.edits) : {};
  const fields = Object.fromEntries(Object.entries(typed).filter(([, value]) => value !== null));
  const enter = useMutation({
    mutationFn: () => reply(api.POST("/records", { body: { kind, fields } })),
    onSuccess: (record) => openRecord(record.event_uuid),
  });
  return (
    <Form className="card" aria-label="Blank form" onSubmit={() => enter.mutate()}>
      <DeskHeader icon={KINDS[kind].icon} kind={KINDS[kind].name} title="New">
        Fill in what is known. An incomplete record is kept, and shows what it lacks.
      </DeskHeader>
      <div className="scroll card-body">
        <FormSheet kind={kind} fields={{}} editor={editor} />
      </div>
      <footer className="card-footer">
        <Failure error={enter.error} />
        <div className="row">
          <Button look="primary" type="submit" disabled={enter.isPending || Object.keys(fields).length === 0}>
            Save
          </Button>
          <Button onClick={closeDesk}>Cancel</Button>
        </div>
      </footer>
    </Form>
  );
}
