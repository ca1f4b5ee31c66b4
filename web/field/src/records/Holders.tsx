import { useQuery } from "@tanstack/react-query";
import { Laptop, Network, ShieldAlert } from "lucide-react";
import { api, type FieldRecord, reply } from "../api/client";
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
  const urgent = current.length === 0 && record.status === "confirmed";
  return (
    <div>
      <p className="holders toned" data-tone={urgent ? "warn" : "plain"}>
        {current.length > 0 ? <Network /> : <Laptop />}
        <span>
          {current.length > 0 ? `Also held by ${listed(current)}.` : "Only on this laptop: pass it by voice."}
          {behind.length > 0 && ` An earlier version is with ${listed(behind)}.`}
        </span>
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
