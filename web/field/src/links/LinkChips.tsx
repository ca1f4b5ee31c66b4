import { Link2 } from "lucide-react";
import { Chip } from "../shell/Chip";
import { showSystem } from "../shell/navigation";
import { useHealth } from "../shell/useHealth";
import { words } from "../ui/words";

export function LinkChips() {
  const links = Object.entries(useHealth()?.links ?? {}).filter(([, { state }]) => state !== "not_configured");
  return links.map(([name, { state, detail }]) => (
    <Chip key={name} icon={Link2} name={name.toUpperCase()} title={detail} onClick={() => showSystem("links")}>
      {words(state)}
    </Chip>
  ));
}
