import { useQuery } from "@tanstack/react-query";
import { api, reply } from "../api/client";
import { setClock } from "../time/clock";

const TIMEOUT_MS = 10_000;

export const healthQuery = {
  queryKey: ["health"],
  queryFn: async () => {
    const health = await reply(api.GET("/health", { signal: AbortSignal.timeout(TIMEOUT_MS) }));
    setClock({ reading: Date.parse(health.now), zone: health.timezone });
    return health;
  },
};

export function useHealth() {
  return useQuery(healthQuery).data;
}
