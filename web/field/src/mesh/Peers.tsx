import { useMutation } from "@tanstack/react-query";
import { RadioTower } from "lucide-react";
import { ForOperators } from "../access/ForOperators";
import { api, reply, type Schemas } from "../api/client";
import { Age } from "../time/Age";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { rounded } from "../ui/words";

type Peer = Schemas["PeerStatus"];

export function Peers({ peers, enabled }: { peers: Peer[]; enabled: boolean }) {
  const ping = useMutation({ mutationFn: () => reply(api.POST("/mesh/test/ping")) });
  const test = useMutation({ mutationFn: () => reply(api.POST("/mesh/test/event")) });
  const answers = ping.data?.map(
    ({ name, rtt_ms }) => `${name}: ${rtt_ms === null ? "no answer" : `${rounded(rtt_ms)} ms`}`,
  );
  const error = ping.error ?? test.error;
  return (
    <Section
      title="Peers"
      count={peers.length}
      tools={
        <ForOperators>
          <Button disabled={!enabled || ping.isPending} onClick={() => ping.mutate()}>
            Ping
          </Button>
          <Button disabled={!enabled} title="It shows in every node's chat" onClick={() => test.mutate()}>
            Send a test event
          </Button>
        </ForOperators>
      }
    >
      {(answers || error) && (
        <div className="stack section-body">
          {answers && <Notice role="status">Ping. {answers.join("; ") || "There is no peer to answer."}</Notice>}
          <Failure error={error} />
        </div>
      )}
      {peers.length === 0 && (
        <Empty icon={RadioTower} title="No peer has been heard">
          Give each node the key from <code>beacon mesh keygen</code> and the others' addresses, then enable the mesh.
        </Empty>
      )}
      <ul>
        {peers.map((peer) => (
          <li key={peer.node_id} className="item">
            <div className="row">
              <strong className="clip">{peer.name}</strong>
              <code className="grow clip muted">{peer.address}</code>
              <PeerState peer={peer} />
            </div>
            <p className="small muted">
              Last heard <Age of={peer.last_heard} />. Backlog: {peer.backlog} to send, {peer.behind} to fetch.
            </p>
            {peer.warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function PeerState({ peer }: { peer: Peer }) {
  if (!peer.connected) return <Badge tone="warn">Out of contact</Badge>;
  return peer.in_sync ? <Badge tone="good">In sync</Badge> : <Badge tone="accent">Syncing</Badge>;
}
