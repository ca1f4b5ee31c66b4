import { memo } from "react";
import { useMay } from "../access/session";
import type { FieldRecord } from "../api/client";
import { usePicture } from "../picture/store";
import { unitOf } from "../records/describe";
import { useRecordAction } from "../records/queries";
import { openRecord, useIsSelected } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { words } from "../ui/words";
import { Countdown } from "./Countdown";
import { nextStage, StageTrack } from "./Stages";

export const MedevacRow = memo(function MedevacRow({ record }: { record: FieldRecord }) {
  const selected = useIsSelected(record.event_uuid);
  const replayed = usePicture((store) => store.replay?.at);
  const actions = useRecordAction(record);
  const stage = useMay("operator") && !replayed ? nextStage(record) : undefined;
  return (
    <div className="item medevac">
      <button type="button" aria-current={selected} onClick={() => openRecord(record.event_uuid)}>
        <span className="row">
          <strong className="grow clip">{unitOf(record)}</strong>
          <Countdown record={record} at={replayed} />
        </span>
        <span className="clip small muted" title={record.summary}>
          {record.summary}
        </span>
      </button>
      <div className="row">
        <StageTrack record={record} />
        {stage && (
          // The second click of a double click would land on the stage after this one.
          <Button
            disabled={actions.isPending}
            onClick={(event) => event.detail < 2 && actions.mutate({ do: "stage", stage })}
          >
            Mark {words(stage)}
          </Button>
        )}
      </div>
      <Failure error={actions.error} />
    </div>
  );
});
