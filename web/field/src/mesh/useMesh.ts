import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import type { Tone } from "../ui/Badge";

export const MESH_TONES: Record<Schemas["MeshStatus"]["state"], Tone> = {
  off: "plain",
  locked: "plain",
  error: "danger",
  waiting: "warn",
  alone: "warn",
  syncing: "accent",
  synced: "good",
};

export const meshQuery = {
  queryKey: ["mesh"],
  queryFn: () => reply(api.GET("/mesh/status")),
  refetchInterval: 4000,
  meta: { topics: ["mesh"] },
};

export function useMesh() {
  return useQuery(meshQuery);
}
