import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useMay } from "../access/session";
import { api, reply } from "../api/client";
import { useTimes } from "../time/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Failure } from "../ui/Notice";
import { Section } from "../ui/Section";

const useLastRead = create<{ id?: string }>()(persist(() => ({}), { name: "beacon.chat" }));

/** The latest lines, newest first. */
function useLines() {
  return useQuery({
    queryKey: ["chat"],
    queryFn: async () => (await reply(api.GET("/mesh/messages", { params: { query: { limit: 50 } } }))).toReversed(),
    meta: { topics: ["chat"] },
  }).data;
}

export function useUnreadChat(): number {
  const lines = useLines() ?? [];
  const lastRead = useLastRead((store) => store.id);
  const index = lines.findIndex(({ id }) => id === lastRead);
  return (index < 0 ? lines : lines.slice(0, index)).filter(({ mine }) => !mine).length;
}

export function Chat() {
  const times = useTimes();
  const lines = useLines();
  const [text, setText] = useState("");
  const maySay = useMay("reporter");
  const say = useMutation({
    mutationFn: () => reply(api.POST("/mesh/messages", { body: { text } })),
    onSuccess: () => setText(""),
    meta: { topics: ["chat"] },
  });
  const newest = lines?.[0]?.id;
  useEffect(() => {
    if (newest) useLastRead.setState({ id: newest });
  }, [newest]);
  return (
    <Section title="Operator chat">
      <Form className="stack section-body" onSubmit={() => say.mutate()}>
        {maySay && (
          <div className="row">
            <input
              aria-label="Chat message"
              placeholder="A line for the other operators. It makes no record."
              maxLength={500}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <Button type="submit" disabled={!text.trim() || say.isPending}>
              Say
            </Button>
          </div>
        )}
        <Failure error={say.error} />
        {!maySay && lines?.length === 0 && <p className="small muted">Nobody has said anything.</p>}
        <ol className="history">
          {lines?.map((line) => (
            <li key={line.id}>
              <span className="muted">{times.brief(line.at)}</span>
              <p className="verbatim">
                <strong>{line.by}</strong> {line.test && <Badge>Test</Badge>} {line.text}
              </p>
            </li>
          ))}
        </ol>
      </Form>
    </Section>
  );
}
