import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, Mail, Pencil } from "lucide-react";
import { useState } from "react";
import { useMay } from "../access/session";
import { api, reply } from "../api/client";
import { Evidence } from "../forms/Evidence";
import { NextButton } from "../queue/NextButton";
import { Citations } from "../records/RecordLink";
import { redraft } from "../report/draft";
import { DeskHeader } from "../shell/DeskHeader";
import { Age } from "../time/Age";
import { useTimes } from "../time/format";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Failure, Notice } from "../ui/Notice";
import { Candidate } from "./Candidate";
import type { Report } from "./useInbox";

/** A stored message, and the ways to deal with what nothing could read in it. */
export function MessageCard({ uuid }: { uuid: string }) {
  const times = useTimes();
  const { data: report, error } = useQuery({
    queryKey: ["report", uuid],
    queryFn: () => reply(api.GET("/reports/{uuid}", { params: { path: { uuid } } })),
    meta: { topics: ["report"] },
  });
  if (!report) {
    return (
      <div className="padded">
        <Failure error={error} />
      </div>
    );
  }
  const waiting = report.state === "inbox";
  const records = [...report.created, ...report.changed];
  const candidates = waiting ? [...new Set(report.doubts.flatMap((doubt) => doubt.candidates))] : [];
  return (
    <article className="card" aria-label="Message">
      <DeskHeader icon={Mail} kind="Message" title={report.speaker ?? undefined}>
        <span>
          {times.zoned(report.reported_at)}, <Age of={report.reported_at} />, by {report.source}
        </span>
      </DeskHeader>
      <div className="scroll card-body">
        {waiting && <Notice tone="warn">{whyItWaits(report)}</Notice>}
        {report.warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        <Evidence text={report.text} unread={report.unread} />
        {records.length > 0 && (
          <p className="small muted">
            Records from it: <Citations uuids={records} />
          </p>
        )}
        {candidates.map((record) => (
          <Candidate key={record} report={uuid} uuid={record} />
        ))}
      </div>
      <footer className="card-footer">{waiting ? <Handling report={report} /> : <Handled report={report} />}</footer>
    </article>
  );
}

function whyItWaits({ doubts, created, changed }: Report): string {
  if (doubts.length > 0) return "This changes a request, but could mean more than one. Pick it below.";
  const what = created.length + changed.length > 0 ? "The marked words went into no record" : "This made no record";
  return `${what}. Ask the sender to say again, reword it, or fill in a blank form.`;
}

function Handling({ report }: { report: Report }) {
  const [note, setNote] = useState("");
  const mayReport = useMay("reporter");
  const mayClear = useMay("operator");
  const params = { path: { uuid: report.report_uuid } };
  const done = useMutation({
    mutationFn: () => reply(api.POST("/inbox/{uuid}/done", { params, body: { note: note.trim() || null } })),
    meta: { topics: ["report"] },
  });
  return (
    <>
      <Failure error={done.error} />
      <Form className="row" onSubmit={() => done.mutate()}>
        {mayClear ? (
          <>
            <input
              aria-label="What was done"
              placeholder="What was done (optional)"
              value={note}
              onChange={(event) => setNote(event.target.value)}
            />
            <Button look="primary" type="submit" icon={Check} disabled={done.isPending}>
              Done
            </Button>
          </>
        ) : (
          <p className="grow small muted">Only an operator can clear a message.</p>
        )}
        {mayReport && (
          <Button icon={Pencil} onClick={() => redraft(report.text, report.speaker)}>
            Reword
          </Button>
        )}
      </Form>
    </>
  );
}

function Handled({ report }: { report: Report }) {
  const how = [report.handled_by && `Dealt with by ${report.handled_by}`, report.note].filter(Boolean).join(": ");
  return (
    <div className="row">
      <p className="grow small muted">{how || "This message is not in the inbox."}</p>
      <NextButton />
    </div>
  );
}
