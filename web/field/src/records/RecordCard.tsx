import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useMay } from "../access/session";
import type { FieldRecord } from "../api/client";
import { FormSheet } from "../forms/FormSheet";
import { useFormSpec } from "../forms/schema";
import { useEditor } from "../forms/useEditor";
import { toFields } from "../forms/values";
import { findRecord } from "../picture/changes";
import { usePicture } from "../picture/store";
import { Recommendation } from "../routes/Recommendation";
import { Form } from "../ui/Form";
import { Failure } from "../ui/Notice";
import { useShortcut } from "../ui/useShortcut";
import { CardFooter } from "./CardFooter";
import { CardHeader } from "./CardHeader";
import { Cautions } from "./Cautions";
import { Changed } from "./Changed";
import { latestValues, stillCounts } from "./describe";
import { History } from "./History";
import { type RecordDetail, recordQuery, useRecordAction } from "./queries";
import { Sources } from "./Sources";
import { useSeen } from "./useSeen";
import "./records.css";

/** Any record: its form beside its message, its history, and whatever can be done to it. */
export function RecordCard({ uuid }: { uuid: string }) {
  const { data: detail, error } = useQuery(recordQuery(uuid));
  const streamed = usePicture((store) => findRecord(store.live, uuid));
  const latest = streamed && streamed.version >= (detail?.version ?? 0) ? streamed : detail;
  if (latest) return <Card latest={latest} detail={detail} />;
  return (
    <div className="padded">
      <Failure error={error} />
    </div>
  );
}

function Card({ latest, detail }: { latest: FieldRecord; detail?: RecordDetail }) {
  const { record, before, behind, catchUp } = useSeen(latest);
  const [lit, setLit] = useState<string[]>([]);
  const spec = useFormSpec(record.kind);
  const editor = useEditor();
  const actions = useRecordAction(record);
  const values = latestValues(record);
  const editable = useMay("operator") && stillCounts(record);
  useShortcut("e", editor.openAll, editable);

  function save() {
    if (!spec || behind) return;
    actions.mutate({ do: "edit", fields: toFields(spec, editor.edits) }, { onSuccess: editor.close });
  }

  return (
    <article className="card" aria-label="Record" data-uuid={record.event_uuid}>
      <CardHeader record={record} detail={detail} />
      {behind && <Changed latest={latest} seen={record} detail={detail} onShow={catchUp} />}
      <div className="scroll card-body">
        <Cautions record={record} actions={actions} />
        <div className="beside">
          {detail && detail.reports.length > 0 && (
            <Sources record={record} reports={detail.reports} lit={lit} onLight={setLit} />
          )}
          <Form id="record-form" onSubmit={save} onCancel={editor.close}>
            <FormSheet
              kind={record.kind}
              fields={values.fields}
              missing={stillCounts(record) ? values.missing : []}
              before={record.proposal ? record.fields : before}
              editor={editable ? editor : undefined}
              lit={lit}
              onLight={setLit}
            />
          </Form>
        </div>
        {record.kind === "reroute" && (
          <Recommendation
            fields={values.fields}
            onReplan={
              editable && !behind ? () => actions.mutate({ do: "edit", fields: { recommendation: null } }) : undefined
            }
          />
        )}
        {detail && <History entries={detail.history} />}
      </div>
      <CardFooter record={record} actions={actions} editor={editor} locked={behind} />
    </article>
  );
}
