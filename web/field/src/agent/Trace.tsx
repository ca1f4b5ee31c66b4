import { useQuery } from "@tanstack/react-query";
import { Footprints } from "lucide-react";
import { api, reply } from "../api/client";
import { RecordLink } from "../records/RecordLink";
import { useTimes } from "../time/format";
import { Badge } from "../ui/Badge";
import { Empty } from "../ui/Empty";
import { Section } from "../ui/Section";
import "./agent.css";

const TONES = {
  OBSERVE: "plain",
  QUERY: "plain",
  REASONING: "plain",
  TOOL: "accent",
  PROPOSE: "warn",
  DECIDE: "good",
  SURFACE: "plain",
} as const;

/** What was done with each message, newest step first. */
export function Trace() {
  const times = useTimes();
  const { data: steps } = useQuery({
    queryKey: ["trace"],
    queryFn: () => reply(api.GET("/agent/reasoning", { params: { query: { limit: 100 } } })),
    // A model's steps come between commits.
    refetchInterval: 2000,
    meta: { topics: ["record", "report"] },
  });
  return (
    <Section title="Trace">
      {steps?.length === 0 && (
        <Empty icon={Footprints} title="No steps yet">
          Send a report, and each step of reading it shows here.
        </Empty>
      )}
      <ol>
        {steps?.toReversed().map((step) => (
          <li key={step.id} className="item step">
            <time dateTime={step.at} className="muted" title={times.dated(step.at)}>
              {times.clock(step.at)}
            </time>
            <Badge tone={TONES[step.kind]}>{step.kind}</Badge>
            <div>
              <p className="gist" title={step.text}>
                {step.text}
              </p>
              <p className="age">
                {[step.by, step.citation].filter(Boolean).join(" · ")}{" "}
                {step.record_uuid && <RecordLink uuid={step.record_uuid} />}
              </p>
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
