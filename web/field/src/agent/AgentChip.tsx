import { Cpu, ListOrdered, Sparkles } from "lucide-react";
import { Chip } from "../shell/Chip";
import { showSystem } from "../shell/navigation";
import { MODEL_TONES, QUEUE_TONES, useAgent } from "./useAgent";

export function AgentChip() {
  const { data: agent } = useAgent();
  if (!agent) return null;
  const { engine, model, state, queue_depth, jobs } = agent;
  const failed = jobs.filter((job) => job.state === "error").length;
  const show = () => showSystem("agent");
  return (
    <>
      <Chip icon={Cpu} name="Engine" title="What reads the reports" onClick={show}>
        {engine}
      </Chip>
      {model.state !== "not_configured" && (
        <Chip icon={Sparkles} name="Model" tone={MODEL_TONES[model.state]} title={model.detail} onClick={show}>
          {model.state}
        </Chip>
      )}
      <Chip icon={ListOrdered} name="Agent" tone={failed ? "danger" : QUEUE_TONES[state]} onClick={show}>
        {state.toLowerCase()}
        {queue_depth > 0 && `, ${queue_depth} waiting`}
        {failed > 0 && `, ${failed} failed`}
      </Chip>
    </>
  );
}
