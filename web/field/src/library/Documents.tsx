import { useMutation, useQuery } from "@tanstack/react-query";
import { FileText, Trash2 } from "lucide-react";
import { ForOperators } from "../access/ForOperators";
import { api, multipart, reply } from "../api/client";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { Failure, Notice } from "../ui/Notice";
import { Remedy } from "../ui/Remedy";
import { Section } from "../ui/Section";
import { counted } from "../ui/words";

const SOURCES = { added: "added", folder: "from the doctrine folder", reference: "ships with Beacon" };
const meta = { topics: ["library"] };

export function Documents() {
  const add = useMutation({ mutationFn: (file: File) => reply(api.POST("/rag/index", multipart(file))), meta });
  const remove = useMutation({
    mutationFn: (filename: string) => reply(api.DELETE("/rag/index/{filename}", { params: { path: { filename } } })),
    meta,
  });
  const { data: status, error } = useQuery({
    queryKey: ["library"],
    queryFn: () => reply(api.GET("/rag/status")),
    refetchInterval: add.isPending ? 500 : 5000,
    meta,
  });
  const documents = useQuery({
    queryKey: ["documents", status?.passages],
    queryFn: () => reply(api.GET("/rag/list")),
    enabled: status !== undefined,
    meta,
  }).data?.documents;

  return (
    <Section
      title="Documents"
      count={documents?.length}
      tools={
        <ForOperators>
          <FileButton accept=".pdf,.txt,.md" onFile={add.mutate}>
            Add a manual
          </FileButton>
        </ForOperators>
      }
    >
      <div className="stack section-body">
        <p className="small muted sentence">
          <Remedy text={status?.detail ?? ""} />
        </p>
        {add.isPending && status?.reading.length === 0 && <Notice role="status">Sending {add.variables.name}…</Notice>}
        {status?.reading.map(({ name, pages_read, pages }) => (
          <label key={name} className="row small">
            Reading {name}
            <progress className="grow" value={pages ? pages_read : undefined} max={pages ?? undefined} />
          </label>
        ))}
        {status?.problems.map((problem) => (
          <Notice key={problem} tone="warn">
            {problem}
          </Notice>
        ))}
        <Failure error={add.error ?? remove.error ?? error} />
      </div>
      <ul>
        {documents?.map(({ name, source, pages, passages, warnings }) => (
          <li key={name} className="item">
            <div className="row">
              <FileText className="muted" />
              <p className="grow">
                <strong>{name}</strong>{" "}
                <span className="small muted">
                  {pages === null ? counted(passages, "passage") : counted(pages, "page")}, {SOURCES[source]}
                </span>
              </p>
              {source === "added" && (
                <ForOperators>
                  <Button look="quiet" icon={Trash2} label={`Remove ${name}`} onClick={() => remove.mutate(name)} />
                </ForOperators>
              )}
            </div>
            {warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
          </li>
        ))}
      </ul>
    </Section>
  );
}
