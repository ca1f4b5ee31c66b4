import type { ComponentType } from "react";
import { Insights } from "../insights/Insights";
import { LibraryView } from "../library/LibraryView";
import { LogView } from "../log/LogView";
import { MapPane } from "../map/MapPane";
import { MedevacBoard, MedevacView } from "../medevac/MedevacBoard";
import { ReplayBar } from "../picture/ReplayBar";
import { usePicture } from "../picture/store";
import { SupplyView } from "../supply/SupplyView";
import { Boundary } from "../ui/Boundary";
import { useNarrow } from "../ui/useNarrow";
import { WhatIfView } from "../whatif/WhatIfView";
import { useNavigation, type View } from "./navigation";
import { SystemView } from "./SystemView";

function Boards() {
  return (
    <div className="pair">
      <MedevacBoard />
      <Insights />
    </div>
  );
}

const CONTENTS: Record<View, ComponentType> = {
  picture: Boards,
  medevac: MedevacView,
  supply: SupplyView,
  log: LogView,
  whatif: WhatIfView,
  library: LibraryView,
  system: SystemView,
};

export function Views() {
  const narrow = useNarrow();
  const view = useNavigation((navigation) => navigation.view);
  const inSight = useNavigation(({ pane }) => !narrow || pane === "view");
  const replaying = usePicture((store) => store.replay !== null);
  const Content = CONTENTS[view];
  return (
    <div className="pane view-pane" data-view={view}>
      {replaying && <ReplayBar />}
      <MapPane shown={inSight && (view === "picture" || view === "whatif")} />
      <div className="view">
        <Boundary name="This view" key={view}>
          <Content />
        </Boundary>
      </div>
    </div>
  );
}
