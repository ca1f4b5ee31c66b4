import { AgentPanel } from "../agent/AgentPanel";
import { LinksPanel } from "../links/LinksPanel";
import { MeshPanel } from "../mesh/MeshPanel";
import { Roster } from "../roster/Roster";
import { Sizes } from "../supply/Sizes";
import { Thresholds } from "../supply/Thresholds";
import { Segments } from "../ui/Segments";
import { showSystem, useNavigation } from "./navigation";

const NAMES = { agent: "Agent", mesh: "Mesh", links: "Links", roster: "Roster", limits: "Limits" };
const PANELS = { agent: AgentPanel, mesh: MeshPanel, links: LinksPanel, roster: Roster, limits: Limits };

function Limits() {
  return (
    <>
      <Thresholds />
      <Sizes />
    </>
  );
}

export function SystemView() {
  const part = useNavigation((navigation) => navigation.systemPart);
  const Panel = PANELS[part];
  return (
    <>
      <Segments label="Parts of the system" options={NAMES} value={part} onChange={showSystem} />
      <div className="scroll">
        <Panel />
      </div>
    </>
  );
}
