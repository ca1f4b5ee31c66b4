import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import type { Tone } from "../ui/Badge";

export type Link = Schemas["LinkStatus"];

export const LINK_NAMES: Record<Link["name"], string> = { tak: "TAK", aip: "Foundry" };

export const LINK_TONES: Record<Link["state"], Tone> = {
  not_configured: "plain",
  silent: "plain",
  waiting: "warn",
  connecting: "accent",
  connected: "good",
  down: "danger",
  error: "danger",
};

export const linksQuery = {
  queryKey: ["links"],
  queryFn: () => reply(api.GET("/links")),
  refetchInterval: 4000,
  meta: { topics: ["links"] },
};

export function useLinks() {
  return useQuery(linksQuery);
}

export function isInUse({ state }: Link): boolean {
  return state !== "not_configured" && state !== "silent";
}

function useIsInUse(name: Link["name"]): boolean {
  const select = (links: Link[]) => links.some((link) => link.name === name && isInUse(link));
  return useQuery({ ...linksQuery, select }).data === true;
}

export function useTakPositions() {
  return useQuery({
    queryKey: ["tak"],
    queryFn: () => reply(api.GET("/tak/status")),
    enabled: useIsInUse("tak"),
    refetchInterval: 4000,
    select: (status) => status.positions,
  }).data;
}

export function useEntities() {
  return useQuery({
    queryKey: ["entities"],
    queryFn: () => reply(api.GET("/aip/entities")),
    enabled: useIsInUse("aip"),
    refetchInterval: 30_000,
  }).data;
}
