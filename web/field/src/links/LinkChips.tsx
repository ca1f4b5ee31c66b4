import { Cable } from "lucide-react";
import { Chip } from "../shell/Chip";
import { showSystem } from "../shell/navigation";
import { LINK_NAMES, LINK_TONES, useLinks } from "./useLinks";

export function LinkChips() {
  const links = useLinks().data?.filter((link) => link.state !== "not_configured");
  return links?.map(({ name, state, detail, backlog, set_aside_count: aside }) => (
    <Chip
      key={name}
      icon={Cable}
      name={LINK_NAMES[name]}
      tone={aside > 0 && state === "connected" ? "warn" : LINK_TONES[state]}
      title={detail}
      onClick={() => showSystem("links")}
    >
      {state}
      {backlog > 0 && `, ${backlog} to send`}
      {aside > 0 && `, ${aside} set aside`}
    </Chip>
  ));
}
