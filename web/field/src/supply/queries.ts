import { useQuery } from "@tanstack/react-query";
import { api, reply } from "../api/client";

// Hours left shrink with the clock, with no event to say so.
const LIVE = {
  refetchInterval: 15_000,
  meta: { topics: ["consumption", "thresholds", "packs", "capacities", "roster"] },
};

export function useMatrix() {
  return useQuery({ queryKey: ["matrix"], queryFn: () => reply(api.GET("/forecast/matrix")), ...LIVE });
}

export function useBurndowns() {
  return useQuery({ queryKey: ["burndowns"], queryFn: () => reply(api.GET("/forecast/history")), ...LIVE });
}

export function useRequests() {
  return useQuery({ queryKey: ["requests"], queryFn: () => reply(api.GET("/supply/requests")), ...LIVE });
}
