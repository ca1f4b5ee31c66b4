import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, reply } from "../api/client";

export function useRoster() {
  return useQuery({ queryKey: ["roster"], queryFn: () => reply(api.GET("/roster")), meta: { topics: ["roster"] } });
}

const keyOf = (name: string) =>
  name
    .toLowerCase()
    .replace(/\bcompany\b/, "co")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Turns any name of a unit into the roster's own. A name that is not on it stands for itself. */
export function useUnitName(): (name: string) => string {
  const { data: units } = useRoster();
  return useMemo(() => {
    const names = new Map(
      units?.flatMap(({ name, aliases = [] }) => [name, ...aliases].map((as) => [keyOf(as), name])),
    );
    return (name) => names.get(keyOf(name)) ?? name;
  }, [units]);
}
