import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { redraft } from "./draft";
import { discard, send, type Unsent, useOutbox } from "./outbox";

export function UnsentReports() {
  const unsent = useOutbox((outbox) => outbox.unsent);
  if (unsent.length === 0) return null;
  return (
    <ul className="stack" aria-label="Unsent reports">
      {unsent.map((report) => (
        <li key={report.id}>
          <UnsentReport report={report} />
        </li>
      ))}
    </ul>
  );
}

function UnsentReport({ report }: { report: Unsent }) {
  const sending = useOutbox((outbox) => outbox.sending.includes(report.id));
  const quote = <q className="clip">{report.text.slice(0, 200)}</q>;
  if (sending) return <Notice>Sending… {quote}</Notice>;
  if (!report.refusal) {
    return (
      <Notice tone="warn">
        <strong>Not sent yet.</strong> It is kept here, and goes when the node is back. {quote}
      </Notice>
    );
  }
  const takeBack = () => {
    redraft(report.text, report.sender);
    discard(report);
  };
  return (
    <Notice
      tone="danger"
      role="alert"
      actions={
        <>
          <Button onClick={() => send(report)}>Try again</Button>
          <Button onClick={takeBack}>Edit</Button>
        </>
      }
    >
      {report.refusal} {quote}
    </Notice>
  );
}
