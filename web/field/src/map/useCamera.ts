import type { Feature } from "geojson";
import type { MapLibreMap } from "maplibre-gl";
import { useEffect, useEffectEvent, useRef } from "react";
import { boundsOf, feature, pointAt } from "./geojson";
import type { Layers } from "./useLayers";

const FRAMING = { padding: { top: 52, right: 76, bottom: 44, left: 56 }, maxZoom: 12.5, animate: false };

/** Opens on all that is known, and brings what is selected into view. Returns what shows everything again. */
export function useCamera(map: MapLibreMap | undefined, layers: Layers, centre?: number[] | null): () => void {
  const framedOn = useRef(0);
  const home = centre ? [feature(pointAt(centre))] : [];
  // What there is to open on comes in piece by piece; each piece is better than the one before.
  const { roads = [], symbols, routes } = layers;
  const choices: Feature[][] = [[], home, roads, [...symbols, ...routes]];
  const best = choices.findLastIndex((features) => features.length > 0);

  function showAll() {
    const bounds = boundsOf(choices[best] ?? []);
    if (bounds) map?.fitBounds(bounds, FRAMING);
  }

  useEffect(() => {
    if (!map || best <= framedOn.current) return;
    framedOn.current = best;
    showAll();
  });

  const reveal = useEffectEvent(() => {
    const bounds = boundsOf(layers.focus);
    if (!map || !bounds) return;
    const [west, south, east, north] = bounds;
    const view = map.getBounds();
    if (view.contains([west, south]) && view.contains([east, north])) return;
    map.fitBounds(bounds, { padding: 56, maxZoom: map.getZoom(), animate: false });
  });
  const selected = boundsOf(layers.focus)?.join();
  useEffect(() => {
    if (selected) reveal();
  }, [selected]);

  return showAll;
}
