import { useQuery } from "@tanstack/react-query";
import type { FieldRecord, Kind } from "../api/client";
import { stands } from "../picture/changes";
import { isInUse, LINK_NAMES, type Link, linksQuery, useLinks } from "./useLinks";

const CARRIED: Record<Link["name"], Kind[]> = {
  tak: ["medevac", "reroute", "event"],
  aip: ["medevac", "reroute", "event", "consumption"],
};

/** How each link that carries this record stands. A link keeps no receipts, so none is said to have delivered it. */
export function useCarriers(record: FieldRecord) {
  const { event_uuid: uuid, version, kind } = record;
  const carries = (link: Link) => isInUse(link) && stands(record) && CARRIED[link.name].includes(kind);
  const known = useLinks().data?.filter(carries) ?? [];
  // Asked anew for each version: a backlog that was counted before the change says nothing about it.
  const { data: fresh } = useQuery({
    ...linksQuery,
    queryKey: ["links", uuid, version],
    enabled: known.length > 0,
    gcTime: 0,
  });
  return known.map(({ name }) => {
    const [link, called] = [fresh?.find((link) => link.name === name), LINK_NAMES[name]];
    if (link?.set_aside.some((aside) => aside.event_uuid === uuid))
      return { through: false, said: `${called} refused it.` };
    if (link?.backlog === 0) return { through: true, said: `Nothing is left to send to ${called}.` };
    return { through: false, said: `It may not have reached ${called} yet.` };
  });
}
