import { useMutation, useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import type { Tone } from "../ui/Badge";

type Status = Schemas["AgentStatus"];

export const QUEUE_TONES: Record<Status["state"], Tone> = {
  OFF: "plain",
  IDLE: "good",
  PROCESSING: "accent",
  PAUSED: "warn",
  ERROR: "danger",
};

export const MODEL_TONES: Record<Status["model"]["state"], Tone> = {
  not_configured: "plain",
  untried: "plain",
  ok: "good",
  error: "danger",
};

export function useAgent() {
  return useQuery({
    queryKey: ["agent"],
    queryFn: () => reply(api.GET("/agent/status")),
    refetchInterval: 4000,
    meta: { topics: ["agent", "report"] },
  });
}

export function useQueueSwitch() {
  return useMutation({
    mutationFn: (to: "start" | "pause" | "resume" | "stop") => reply(api.POST(`/agent/${to}`)),
    meta: { topics: ["agent"] },
  });
}
