import { useMutation } from "@tanstack/react-query";
import { ForOperators } from "../access/ForOperators";
import { api, reply } from "../api/client";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { capitalised, words } from "../ui/words";
import { Chat } from "./Chat";
import { Conflicts } from "./Conflicts";
import { Peers } from "./Peers";
import { MESH_TONES, useMesh } from "./useMesh";

export function MeshPanel() {
  const { data: mesh, error } = useMesh();
  const turn = useMutation({
    mutationFn: (to: "enable" | "disable") => reply(api.POST(`/mesh/${to}`)),
    meta: { topics: ["mesh"] },
  });
  if (!mesh) return <Failure error={error} />;
  const dropped = Object.entries(mesh.dropped).flatMap(([why, count]) => (count ? `${count} ${words(why)}` : []));
  return (
    <>
      <Section
        title="Mesh"
        tools={
          <ForOperators>
            <Button
              look={mesh.enabled ? "plain" : "primary"}
              disabled={mesh.state === "locked" || turn.isPending}
              onClick={() => turn.mutate(mesh.enabled ? "disable" : "enable")}
            >
              {mesh.enabled ? "Disable" : "Enable"}
            </Button>
          </ForOperators>
        }
      >
        <div className="stack section-body">
          <Facts
            facts={{
              State: <Badge tone={MESH_TONES[mesh.state]}>{capitalised(mesh.state)}</Badge>,
              "This node": mesh.name,
              Pool: mesh.mesh_id,
              Events: mesh.events.toLocaleString("en"),
              "Log digest": <code title="Equal digests mean equal logs">{mesh.log_digest.slice(0, 12)}</code>,
              "Listening on": mesh.listening.join(", ") || null,
              "Packets dropped": dropped.join(", ") || null,
            }}
          />
          {mesh.detail && <Notice tone={mesh.state === "error" ? "danger" : "plain"}>{mesh.detail}</Notice>}
          {mesh.warnings.map((warning) => (
            <Notice key={warning} tone="warn">
              {warning}
            </Notice>
          ))}
          <Failure error={turn.error} />
        </div>
      </Section>
      {mesh.conflicts > 0 && <Conflicts />}
      <Peers peers={mesh.peers} enabled={mesh.enabled} />
      <Chat />
    </>
  );
}
