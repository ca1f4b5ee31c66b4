import "maplibre-gl/dist/maplibre-gl.css";
import { useQuery } from "@tanstack/react-query";
import { Minus, Plus, Scan } from "lucide-react";
import { useRef } from "react";
import { api, reply } from "../api/client";
import { usePreferences } from "../shell/preferences";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { loadBasemap } from "./basemap";
import { LayerSwitches } from "./LayerSwitches";
import { Legend } from "./Legend";
import { paletteOf } from "./palette";
import { Readout } from "./Readout";
import { useCamera } from "./useCamera";
import { useLayers } from "./useLayers";
import { useMap, useSource } from "./useMap";
import { useWorld } from "./world";

export default function MapView() {
  const container = useRef<HTMLDivElement>(null);
  const palette = paletteOf(usePreferences((preferences) => preferences.theme));
  const setup = useQuery({ queryKey: ["map"], queryFn: () => reply(api.GET("/map")) }).data;
  const basemap = useQuery({
    queryKey: ["basemap"],
    queryFn: loadBasemap,
    enabled: setup?.basemap === true,
    staleTime: "static",
  });
  const map = useMap(container, palette, basemap.data);
  const world = useWorld(map);
  const layers = useLayers();

  useSource(map, "world", world);
  useSource(map, "roads", layers.roads);
  useSource(map, "hazards", layers.hazards);
  useSource(map, "routes", layers.routes);
  useSource(map, "symbols", layers.symbols);
  useSource(map, "selection", layers.selection);
  const showAll = useCamera(map, layers, setup?.centre);

  const problem = setup?.problem ?? (basemap.error && `The basemap cannot be read: ${basemap.error.message}`);
  return (
    <>
      <div className="map-canvas">
        <div ref={container} />
      </div>
      <div className="map-top">
        {map && <Readout map={map} />}
        {problem && <Notice tone="warn">{problem}</Notice>}
      </div>
      <div className="map-tools">
        <Button icon={Plus} label="Zoom in" onClick={() => map?.zoomIn()} />
        <Button icon={Minus} label="Zoom out" onClick={() => map?.zoomOut()} />
        <Button icon={Scan} label="Show everything" onClick={showAll} />
        <LayerSwitches />
        <Legend />
      </div>
      {basemap.data?.attribution && <p className="map-credit">{basemap.data.attribution}</p>}
    </>
  );
}
