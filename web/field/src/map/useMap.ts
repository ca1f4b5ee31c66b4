import type { Feature } from "geojson";
import { type GeoJSONSource, type LngLat, MapLibreMap, ScaleControl, setWorkerUrl } from "maplibre-gl";
import workerUrl from "maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url";
import { type RefObject, useEffect, useRef, useState } from "react";
import { openRecord } from "../shell/navigation";
import type { Basemap } from "./basemap";
import { collection } from "./geojson";
import { gridLines } from "./grid";
import { drawSymbol, PIXEL_RATIO } from "./icons";
import type { Palette } from "./palette";
import { CLICKABLE, type Source, styleOf } from "./style";

setWorkerUrl(workerUrl);

const REACH_PX = 5;

function setFeatures(map: MapLibreMap, source: Source, features: Feature[]): void {
  map.getSource<GeoJSONSource>(source)?.setData(collection(features));
}

function recordAt(map: MapLibreMap, { x, y }: { x: number; y: number }): string | undefined {
  const near = map.queryRenderedFeatures(
    [
      [x - REACH_PX, y - REACH_PX],
      [x + REACH_PX, y + REACH_PX],
    ],
    { layers: CLICKABLE },
  );
  return near.find(({ properties }) => properties.uuid)?.properties.uuid;
}

function bringToLife(map: MapLibreMap): void {
  const drawGrid = () => {
    const view = map.getBounds();
    setFeatures(map, "grid", gridLines([view.getWest(), view.getSouth(), view.getEast(), view.getNorth()]));
  };
  drawGrid();
  map.on("moveend", drawGrid);
  map.on("mousemove", ({ point }) => {
    map.getCanvas().style.cursor = recordAt(map, point) ? "pointer" : "crosshair";
  });
  map.on("click", ({ point }) => {
    const uuid = recordAt(map, point);
    if (uuid) openRecord(uuid);
  });
}

/** A north-up map in `container`, once it can take data. A new palette or basemap makes a new one, on the same view. */
export function useMap(container: RefObject<HTMLDivElement | null>, palette: Palette, basemap?: Basemap) {
  const [ready, setReady] = useState<MapLibreMap>();
  const camera = useRef<{ center?: LngLat; zoom: number }>({ zoom: 0 });
  useEffect(() => {
    if (!container.current) return;
    const map = new MapLibreMap({
      ...camera.current,
      container: container.current,
      style: styleOf(palette, basemap),
      attributionControl: false,
      renderWorldCopies: false,
      dragRotate: false,
      maxPitch: 0,
      maxZoom: 18,
      fadeDuration: 0,
    });
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new ScaleControl({ maxWidth: 80 }), "bottom-right");
    map.setMissingStyleImageResolver((sidc) => {
      const image = map.hasImage(sidc) ? undefined : drawSymbol(sidc, palette);
      if (image) map.addImage(sidc, image, { pixelRatio: PIXEL_RATIO });
    });
    map.once("style.load", () => {
      bringToLife(map);
      setReady(map);
    });
    return () => {
      camera.current = { center: map.getCenter(), zoom: map.getZoom() };
      setReady(undefined);
      map.remove();
    };
  }, [container, palette, basemap]);
  return ready;
}

export function useSource(map: MapLibreMap | undefined, source: Source, features: Feature[] | undefined): void {
  useEffect(() => {
    if (map && features) setFeatures(map, source, features);
  }, [map, source, features]);
}
