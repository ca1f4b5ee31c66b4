import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { meshQuery } from "../mesh/useMesh";
import type { Marker } from "./symbols";

const HEADQUARTERS = "SFGPUH";
const NONE: Marker[] = [];

function nodesOf(mesh: Schemas["MeshStatus"]): Marker[] {
  const own = mesh.point ? [{ point: mesh.point, sidc: HEADQUARTERS, label: `${mesh.name} (this node)` }] : [];
  const peers = mesh.peers.flatMap(({ point, name, connected, last_heard }) =>
    point ? [{ point, sidc: HEADQUARTERS, label: name, seen: connected ? null : last_heard }] : [],
  );
  return [...own, ...peers];
}

/** The nodes of the mesh that have been given a position. */
export function useNodes(): Marker[] {
  return useQuery({ ...meshQuery, select: nodesOf }).data ?? NONE;
}
