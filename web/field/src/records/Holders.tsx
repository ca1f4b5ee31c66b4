import { useQuery } from "@tanstack/react-query";
import { Laptop, Network, ShieldAlert } from "lucide-react";
import { api, type FieldRecord, reply } from "../api/client";
import { useCarriers } from "../links/useCarriers";
import { meshQuery } from "../mesh/useMesh";
import { listed } from "../ui/words";

/** Confirmed is not sent: this says who else is known to hold the record. */
export function Holders({ record }: { record: FieldRecord }) {
  const { event_uuid: uuid, version } = record;
  const hasPeers = useQuery({ ...meshQuery, select: (mesh) => mesh.peers.length > 0 }).data === true;
  const { data: holders = [] } = useQuery({
    queryKey: ["holders", uuid, version],
    queryFn: () => reply(api.GET("/mesh/holders/{uuid}", { params: { path: { uuid } } })),
    enabled: hasPeers,
    refetchInterval: 2000,
  });
  const names = (current: boolean) => holders.filter((holder) => holder.current === current).map(({ name }) => name);
  const [current, behind] = [names(true), names(false)];
  const carriers = useCarriers(record);
  const passedOn = current.length > 0 || carriers.some(({ through }) => through);
  const urgent = !passedOn && record.status === "confirmed";
  const sentences = [
    current.length > 0 && `Also held by ${listed(current)}.`,
    ...carriers.map(({ said }) => said),
    current.length === 0 && advice(carriers.length > 0, passedOn),
    behind.length > 0 && `An earlier version is with ${listed(behind)}.`,
  ];
  return (
    <div>
      <p className="holders toned" data-tone={urgent ? "warn" : "plain"}>
        {passedOn ? <Network /> : <Laptop />}
        <span>{sentences.filter(Boolean).join(" ")}</span>
      </p>
      {record.kind === "fires" && (
        <p className="holders">
          <ShieldAlert />
          Beacon tasks nobody. It only writes this call down.
        </p>
      )}
    </div>
  );
}

function advice(linked: boolean, passedOn: boolean): string {
  if (passedOn) return "Check by voice that it was seen.";
  return linked ? "Pass it by voice." : "Only on this laptop: pass it by voice.";
}
