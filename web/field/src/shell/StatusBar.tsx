import { Database, Server, Unplug, Wifi, Zap } from "lucide-react";
import { CallerChip } from "../access/CallerChip";
import { AgentChip } from "../agent/AgentChip";
import { LinkChips } from "../links/LinkChips";
import { MeshChips } from "../mesh/MeshChips";
import { usePicture } from "../picture/store";
import { Chip } from "./Chip";
import { useHealth } from "./useHealth";

const CONNECTION = {
  connecting: { icon: Wifi, tone: "plain" },
  live: { icon: Wifi, tone: "good" },
  down: { icon: Unplug, tone: "danger" },
} as const;

export function StatusBar() {
  const connection = usePicture((store) => store.connection);
  const health = useHealth();
  return (
    <footer className="status">
      <Chip name="Connection" {...CONNECTION[connection]}>
        {connection}
      </Chip>
      {health?.auto_confirm && (
        <Chip icon={Zap} name="Auto-confirm" tone="danger" title="Requests are confirmed with no person deciding">
          on
        </Chip>
      )}
      <AgentChip />
      <MeshChips />
      <LinkChips />
      <span className="grow" />
      {health && (
        <>
          <Chip icon={Database} name="Data">
            {health.mode ?? "unreadable"}
          </Chip>
          <Chip icon={Server} name="Node" title={`Beacon ${health.version}`}>
            {health.node}
          </Chip>
        </>
      )}
      <CallerChip />
    </footer>
  );
}
