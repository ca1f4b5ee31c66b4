import { useQuery } from "@tanstack/react-query";
import { api, type Fields, reply, type Schemas } from "../api/client";

/** The recommendation that a route request holds among its fields. */
export function planOf(fields: Fields): Schemas["Plan"] | undefined {
  return fields.recommendation as Schemas["Plan"] | undefined;
}

export function useRoadsStatus() {
  return useQuery({
    queryKey: ["roads-status"],
    queryFn: () => reply(api.GET("/roads/status")),
    refetchInterval: 30_000,
    meta: { topics: ["roads"] },
  }).data;
}

/** The network is large, so it is fetched once for each digest. */
export function useRoads() {
  const digest = useRoadsStatus()?.digest;
  return useQuery({
    queryKey: ["roads", digest],
    queryFn: () => reply(api.GET("/roads")),
    enabled: Boolean(digest),
    staleTime: "static",
    structuralSharing: false,
  }).data;
}

export function useHazards() {
  return useQuery({
    queryKey: ["hazards"],
    queryFn: () => reply(api.GET("/roads/hazards")),
    refetchInterval: 30_000,
    meta: { topics: ["event", "thresholds", "roads"] },
  }).data;
}
