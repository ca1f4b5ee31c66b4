import { GitCompareArrows, MessageSquare, Network } from "lucide-react";
import { Chip } from "../shell/Chip";
import { showSystem } from "../shell/navigation";
import { counted } from "../ui/words";
import { useUnreadChat } from "./Chat";
import { MESH_TONES, useMesh } from "./useMesh";

export function MeshChips() {
  const { data: mesh } = useMesh();
  const unread = useUnreadChat();
  if (!mesh) return null;
  const heard = mesh.peers.filter((peer) => peer.connected).length;
  const show = () => showSystem("mesh");
  return (
    <>
      <Chip icon={Network} name="Mesh" tone={MESH_TONES[mesh.state]} title={mesh.detail} onClick={show}>
        {mesh.state}
        {heard > 0 && `, ${counted(heard, "peer")}`}
      </Chip>
      {mesh.conflicts > 0 && (
        <Chip icon={GitCompareArrows} name="Conflicts" tone="danger" onClick={show}>
          {mesh.conflicts} to review
        </Chip>
      )}
      {unread > 0 && (
        <Chip icon={MessageSquare} name="Chat" tone="accent" onClick={show}>
          {unread} unread
        </Chip>
      )}
    </>
  );
}
