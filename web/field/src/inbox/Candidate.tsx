import { useMutation, useQuery } from "@tanstack/react-query";
import { ForOperators } from "../access/ForOperators";
import { api, reply } from "../api/client";
import { KINDS, latestValues, unitOf } from "../records/describe";
import { recordQuery } from "../records/queries";
import { openRecord } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";

/** One of the requests that a correction or cancellation could mean. */
export function Candidate({ report, uuid }: { report: string; uuid: string }) {
  const { data: record } = useQuery(recordQuery(uuid));
  const apply = useMutation({
    mutationFn: () =>
      reply(api.POST("/inbox/{uuid}/apply", { params: { path: { uuid: report } }, body: { record: uuid } })),
    onSuccess: () => openRecord(uuid),
    meta: { topics: ["report"] },
  });
  if (!record) return null;
  return (
    <div className="stack">
      <div className="row">
        <p className="grow">
          <strong>{KINDS[record.kind].name}</strong> {unitOf(record)}
          <br />
          <span className="small muted">{latestValues(record).summary}</span>
        </p>
        <ForOperators>
          <Button disabled={apply.isPending} onClick={() => apply.mutate()}>
            It means this one
          </Button>
        </ForOperators>
      </div>
      <Failure error={apply.error} />
    </div>
  );
}
