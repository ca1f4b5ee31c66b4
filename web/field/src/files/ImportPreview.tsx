import { useMutation, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { api, multipart, reply, type Schemas } from "../api/client";
import { unitOf } from "../records/describe";
import { useTimes } from "../time/format";
import { Button } from "../ui/Button";
import { Failure, Notice } from "../ui/Notice";
import { useSettled } from "../ui/useSettled";
import { counted } from "../ui/words";
import { ImportOptions, type Options } from "./ImportOptions";

type Result = Schemas["ImportResult"];

const ENTRIES_SHOWN = 12;

interface Props {
  file: File;
  /** The earlier import that this one corrects. */
  replace?: string;
  onClose: () => void;
}

/** A dry run of a file, made again whenever an option changes, and the button that imports what it shows. */
export function ImportPreview({ file, replace, onClose }: Props) {
  const [typed, setTyped] = useState<Options>({});
  const options = useSettled(typed, 400);
  const upload = (dry_run: boolean) => reply(api.POST("/imports", multipart(file, { ...options, replace, dry_run })));
  const trial = useQuery({
    queryKey: ["dry-run", useId(), options],
    queryFn: () => upload(true),
    staleTime: "static",
    gcTime: 0,
  });
  const add = useMutation({ mutationFn: () => upload(false), meta: { topics: ["import"] } });

  if (add.data) {
    return (
      <Notice tone="good" role="status" actions={<Button onClick={onClose}>Close</Button>}>
        Imported {gist(add.data)}
      </Notice>
    );
  }
  return (
    <div className="stack">
      <strong>{file.name}</strong>
      <ImportOptions options={typed} onChange={setTyped} />
      {trial.isFetching && <Notice role="status">Reading it…</Notice>}
      <Failure error={trial.error ?? add.error} />
      {trial.data && <Entries result={trial.data} />}
      <div className="row">
        <Button
          look="primary"
          disabled={!trial.data || typed !== options || add.isPending}
          onClick={() => add.mutate()}
        >
          {replace ? "Replace the earlier import" : "Import"}
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
    </div>
  );
}

function gist({ records, pending, unread, known, replaced }: Result): string {
  const parts = [
    counted(records, "record"),
    pending > 0 && `${pending} to decide`,
    unread > 0 && `${unread} for the inbox`,
    known > 0 && `${known} already here`,
    replaced && `in place of ${counted(replaced.records, "record")} of ${replaced.name}`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function Entries({ result }: { result: Result }) {
  const times = useTimes();
  const lines = result.entries.flatMap(({ where, reported_at, records, text }) =>
    (records.length > 0 ? records.map((record) => `${unitOf(record)}: ${record.summary}`) : [`No record: ${text}`]).map(
      (said) => ({ where, at: times.brief(reported_at), said }),
    ),
  );
  return (
    <>
      <Notice tone="accent">It would add {gist(result)}</Notice>
      {result.notes.map((note) => (
        <Notice key={note} tone="warn">
          {note}
        </Notice>
      ))}
      <table className="table">
        <tbody>
          {lines.slice(0, ENTRIES_SHOWN).map(({ where, at, said }) => (
            <tr key={`${where} ${said}`}>
              <td className="muted">{where}</td>
              <td className="muted">{at}</td>
              <td className="verbatim">{said}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {lines.length > ENTRIES_SHOWN && <p className="small muted">These are the first {ENTRIES_SHOWN}.</p>}
    </>
  );
}
