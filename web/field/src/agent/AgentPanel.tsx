import { useMutation } from "@tanstack/react-query";
import { Pause, Play, Square } from "lucide-react";
import { ForOperators } from "../access/ForOperators";
import { api, reply, type Schemas } from "../api/client";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { capitalised, words } from "../ui/words";
import { Trace } from "./Trace";
import { MODEL_TONES, QUEUE_TONES, useAgent, useQueueSwitch } from "./useAgent";

const JOB_TONES = { waiting: "plain", processing: "accent", error: "danger", done: "good" } as const;

export function AgentPanel() {
  const { data: agent, error } = useAgent();
  const turn = useQueueSwitch();
  if (!agent) return <Failure error={error} />;
  const { state, model } = agent;
  const running = state === "IDLE" || state === "PROCESSING";
  return (
    <>
      <Section
        title="Agent"
        tools={
          <ForOperators>
            {running ? (
              <Button icon={Pause} onClick={() => turn.mutate("pause")}>
                Pause the queue
              </Button>
            ) : (
              <Button icon={Play} onClick={() => turn.mutate(state === "PAUSED" ? "resume" : "start")}>
                {state === "PAUSED" ? "Resume" : "Start"} the queue
              </Button>
            )}
            <Button icon={Square} disabled={state === "OFF"} onClick={() => turn.mutate("stop")}>
              Stop
            </Button>
          </ForOperators>
        }
      >
        <div className="stack section-body">
          <Facts
            facts={{
              Queue: <Badge tone={QUEUE_TONES[state]}>{capitalised(state.toLowerCase())}</Badge>,
              Waiting: `${agent.queue_depth} of ${agent.capacity}`,
              Engine: agent.engine,
              Model: <Badge tone={MODEL_TONES[model.state]}>{capitalised(words(model.state))}</Badge>,
              "Its name": model.name,
            }}
          />
          {model.detail && <Notice tone={model.state === "error" ? "danger" : "plain"}>{model.detail}</Notice>}
          {model.state === "not_configured" && (
            <p className="small muted">
              The built-in reader needs no model. To add one for hard messages and open questions, run{" "}
              <code>beacon doctor</code>.
            </p>
          )}
          <Failure error={turn.error} />
        </div>
        <ul aria-label="Messages in the queue">
          {agent.jobs.map((job) => (
            <Job key={job.report_uuid} job={job} />
          ))}
        </ul>
      </Section>
      <Trace />
    </>
  );
}

function Job({ job }: { job: Schemas["Job"] }) {
  const retry = useMutation({
    mutationFn: () => reply(api.POST("/agent/retry/{uuid}", { params: { path: { uuid: job.report_uuid } } })),
    meta: { topics: ["agent"] },
  });
  return (
    <li className="item">
      <div className="row">
        <Badge tone={JOB_TONES[job.state]}>{capitalised(job.state)}</Badge>
        <span className="grow clip" title={job.text}>
          {job.text}
        </span>
        {job.state !== "processing" && (
          <ForOperators>
            <Button disabled={retry.isPending} onClick={() => retry.mutate()}>
              {job.state === "error" ? "Retry" : "Read now"}
            </Button>
          </ForOperators>
        )}
      </div>
      {job.error && !retry.error && <p className="small muted">{job.error}</p>}
      <Failure error={retry.error} />
    </li>
  );
}
