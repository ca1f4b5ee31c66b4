import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { PencilLine } from "lucide-react";
import { useState } from "react";
import { api, reply, type Schemas, type Span } from "../api/client";
import { Evidence } from "../forms/Evidence";
import { FormSheet } from "../forms/FormSheet";
import { Messages } from "../forms/Messages";
import { isKind, KINDS } from "../records/describe";
import { DeskHeader } from "../shell/DeskHeader";
import { useNavigation } from "../shell/navigation";
import { Explained } from "../ui/Explained";
import { Failure, Notice } from "../ui/Notice";
import { useNarrow } from "../ui/useNarrow";
import { useSettled } from "../ui/useSettled";
import { useDraft } from "./draft";

/** The forms that a text would give. Nothing is stored. */
export function Preview({ text: typed }: { text: string }) {
  const text = useSettled(typed, 60);
  const { data, error } = useQuery({
    queryKey: ["read", text],
    // The text goes with its reading, whose spans fit no other.
    queryFn: async ({ signal }) => ({ text, ...(await reply(api.POST("/agent/read", { body: { text }, signal }))) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <section className="preview" aria-label="Preview">
      <Failure error={error} />
      {data?.records.map((record, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a draft is known only by its place
        <Draft key={index} record={record} text={data.text} unread={data.unread} />
      ))}
      {data?.records.length === 0 && (
        <Notice>No record so far. Sent as it is, this amends an earlier request or is kept in the inbox.</Notice>
      )}
    </section>
  );
}

function Draft({ record, text, unread }: { record: Schemas["Proposed"]; text: string; unread: Span[] }) {
  const [lit, setLit] = useState<string[]>([]);
  const narrow = useNarrow();
  const { kind, fields, evidence, missing, warnings } = record;
  if (!isKind(kind)) return <Notice tone="accent">A question. Send it, and the answer comes as the read-back.</Notice>;
  return (
    <div className="stack">
      <h3 className="eyebrow">
        <Explained text={KINDS[kind].name} />
      </h3>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <div className="beside">
        {!narrow && (
          <Messages lit={lit}>
            <Evidence text={text} evidence={evidence} unread={unread} lit={lit} onLight={setLit} />
          </Messages>
        )}
        <FormSheet kind={kind} fields={fields} missing={missing} lit={lit} onLight={setLit} />
      </div>
    </div>
  );
}

export function PreviewCard() {
  const text = useDraft((draft) => draft.text);
  return (
    <article className="card" aria-label="Draft">
      <DeskHeader icon={PencilLine} kind="Draft" onClose={() => useNavigation.setState({ drafting: false })}>
        Nothing is stored until you send it. Ctrl+Enter sends.
      </DeskHeader>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div className="scroll card-body" tabIndex={0}>
        <Preview text={text} />
      </div>
    </article>
  );
}
