import type { MapLibreMap, MapMouseEvent } from "maplibre-gl";
import { useEffect, useState } from "react";
import { Explained } from "../ui/Explained";
import { gridAt } from "./grid";

/** The grid under the cursor or the last tap; with neither, that of the map's centre. */
export function Readout({ map }: { map: MapLibreMap }) {
  const [{ place, of }, setReading] = useState({ place: map.getCenter(), of: "centre" });
  useEffect(() => {
    const atCursor = ({ lngLat }: MapMouseEvent) => setReading({ place: lngLat, of: "cursor" });
    const atCentre = () => setReading({ place: map.getCenter(), of: "centre" });
    atCentre();
    const subscriptions = [
      map.on("mousemove", atCursor),
      map.on("click", atCursor),
      map.on("mouseout", atCentre),
      map.on("moveend", atCentre),
    ];
    return () => {
      for (const subscription of subscriptions) subscription.unsubscribe();
    };
  }, [map]);
  const { lng, lat } = place.wrap();
  const degrees = `${lat.toFixed(5)}, ${lng.toFixed(5)}`;
  return (
    <p className="readout" title={degrees}>
      <span className="muted">
        <Explained text={`MGRS at ${of}`} />
      </span>{" "}
      <code>{gridAt(lng, lat) ?? degrees}</code>
    </p>
  );
}
