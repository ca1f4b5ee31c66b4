import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ForOperators } from "../access/ForOperators";
import { api, reply, type Schemas } from "../api/client";
import { RoadNetwork } from "../routes/RoadNetwork";
import { useTimes } from "../time/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { counted } from "../ui/words";
import { ImportPreview } from "./ImportPreview";

const ACCEPTED = ".csv,.tsv,.xlsx,.txt,.log,.jsonl";

export function Imports() {
  const [chosen, setChosen] = useState<{ file: File; replace?: string; id: number }>();
  const choose = (file: File, replace?: string) => setChosen({ file, replace, id: Date.now() });
  const { data: imports } = useQuery({
    queryKey: ["imports"],
    queryFn: () => reply(api.GET("/imports")),
    meta: { topics: ["import"] },
  });
  return (
    <>
      <Section
        title="Import"
        tools={
          <ForOperators>
            <FileButton accept={ACCEPTED} onFile={choose}>
              Choose a log or a sheet
            </FileButton>
          </ForOperators>
        }
      >
        <div className="section-body">
          {chosen ? (
            <ImportPreview key={chosen.id} {...chosen} onClose={() => setChosen(undefined)} />
          ) : (
            <p className="small muted">
              A radio or chat log, or a supply sheet in CSV, TSV or xlsx. You see what it would add before it does.
            </p>
          )}
        </div>
        <ul aria-label="Earlier imports">
          {imports?.map((entry) => (
            <EarlierImport key={entry.id} entry={entry} onReplace={(file) => choose(file, entry.id)} />
          ))}
        </ul>
      </Section>
      <RoadNetwork />
    </>
  );
}

function EarlierImport({ entry, onReplace }: { entry: Schemas["Import"]; onReplace: (file: File) => void }) {
  const times = useTimes();
  const [retracting, setRetracting] = useState(false);
  const retract = useMutation({
    mutationFn: () => reply(api.POST("/imports/{id}/retract", { params: { path: { id: entry.id } } })),
    meta: { topics: ["import"] },
  });
  const extent = entry.unfinished ? "an unfinished import" : counted(entry.records, "record");
  return (
    <li className="item">
      <div className="row">
        <p className="grow">
          <strong>{entry.name}</strong>
          <br />
          <span className="small muted">
            {extent}, {times.zoned(entry.imported_at)}, by {entry.by}
          </span>
        </p>
        {entry.retracted_at ? (
          <Badge>{entry.replaced_by ? "Replaced" : "Retracted"}</Badge>
        ) : retracting ? (
          <>
            <Button onClick={() => setRetracting(false)}>Keep</Button>
            <Button look="grave" onClick={() => retract.mutate()}>
              Retract {extent}
            </Button>
          </>
        ) : (
          <ForOperators>
            <Button onClick={() => setRetracting(true)}>Retract</Button>
            <FileButton accept={ACCEPTED} onFile={onReplace}>
              Replace
            </FileButton>
          </ForOperators>
        )}
      </div>
      {retract.data?.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Failure error={retract.error} />
    </li>
  );
}
