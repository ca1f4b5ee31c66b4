import { MapPinOff } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Boundary } from "../ui/Boundary";
import { Empty } from "../ui/Empty";
import "./map.css";

const MapView = lazy(() => import("./MapView"));

function hasWebGl(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/** The map loads when it is first shown, and then keeps its view while other panes take its place. */
export function MapPane({ shown }: { shown: boolean }) {
  const [drawable, setDrawable] = useState<boolean>();
  if (shown && drawable === undefined) setDrawable(hasWebGl());
  return (
    <section className="map" aria-label="Map pane" hidden={!shown}>
      {drawable && (
        <Boundary name="The map">
          <Suspense>
            <MapView />
          </Suspense>
        </Boundary>
      )}
      {drawable === false && (
        <Empty icon={MapPinOff} title="This browser cannot draw the map">
          It needs WebGL 2: turn on hardware acceleration, or use another browser. Everything else works, and each
          record shows its grid.
        </Empty>
      )}
    </section>
  );
}
