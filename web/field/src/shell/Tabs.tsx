import {
  Ambulance,
  BookOpen,
  Fuel,
  ListChecks,
  type LucideIcon,
  MapIcon,
  Maximize2,
  Minimize2,
  ScrollText,
  Settings2,
  Split,
} from "lucide-react";
import { usePicture } from "../picture/store";
import { Button } from "../ui/Button";
import { Explained } from "../ui/Explained";
import { useNarrow } from "../ui/useNarrow";
import { showQueue, showView, useNavigation, type View } from "./navigation";

const VIEWS: Record<View, { name: string; icon: LucideIcon }> = {
  picture: { name: "Picture", icon: MapIcon },
  medevac: { name: "MEDEVAC", icon: Ambulance },
  supply: { name: "Supply", icon: Fuel },
  log: { name: "Log", icon: ScrollText },
  whatif: { name: "What if", icon: Split },
  library: { name: "Library", icon: BookOpen },
  system: { name: "System", icon: Settings2 },
};

export function Tabs() {
  const narrow = useNarrow();
  const current = useNavigation(({ view, behind }) => (narrow && behind === "queue" ? "queue" : view));
  const wide = useNavigation((navigation) => navigation.wide);
  const waiting = usePicture((store) => store.live.counts.pending);
  return (
    <nav className="tabs" aria-label="Views">
      {narrow && (
        <button type="button" className="tab" aria-current={current === "queue"} onClick={showQueue}>
          <ListChecks />
          <span>Watch</span>
          {waiting > 0 && <span className="count">{waiting}</span>}
        </button>
      )}
      {Object.entries(VIEWS).map(([view, { name, icon: Icon }]) => (
        <button
          key={view}
          type="button"
          className="tab"
          aria-current={current === view}
          onClick={() => showView(view as View)}
        >
          <Icon />
          <span>
            <Explained text={name} />
          </span>
        </button>
      ))}
      {!narrow && (
        <Button
          look="quiet"
          icon={wide ? Minimize2 : Maximize2}
          label={wide ? "Bring the card back" : "Widen this view"}
          onClick={() => useNavigation.setState({ wide: !wide })}
        />
      )}
    </nav>
  );
}
