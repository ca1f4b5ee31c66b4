import { useQuery } from "@tanstack/react-query";
import type { Feature, MultiPolygon, Polygon, Position } from "geojson";
import type { MapLibreMap } from "maplibre-gl";
import { useEffect, useState } from "react";
import * as topojson from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import atlasUrl from "world-atlas/countries-50m.json?url";
import { feature } from "./geojson";
import { WORLD_UNTIL_ZOOM } from "./style";

/** A ring that runs on past 180 degrees. One that jumped back across the map would stripe it. */
function unwrapped(ring: Position[]): Position[] {
  let previous = ring[0]?.[0] ?? 0;
  return ring.map(([lon = 0, lat = 0]) => {
    previous = lon + 360 * Math.round((previous - lon) / 360);
    return [previous, lat];
  });
}

/** The outlines of the countries, which ship with the page. */
async function loadWorld(): Promise<Feature[]> {
  const atlas: Topology<{ countries: GeometryCollection }> = await (await fetch(atlasUrl)).json();
  const countries = topojson.feature(atlas, atlas.objects.countries).features as Feature<Polygon | MultiPolygon>[];
  return countries
    .filter((country) => country.properties?.name !== "Antarctica")
    .map(({ geometry }) => {
      const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
      return feature({ type: "MultiPolygon", coordinates: polygons.map((rings) => rings.map(unwrapped)) });
    });
}

/** The outlines, once the map has rested far enough out to show them. They are slow to cut up, and seldom needed. */
export function useWorld(map: MapLibreMap | undefined): Feature[] | undefined {
  const [wanted, setWanted] = useState(false);
  useEffect(() => map?.on("idle", () => map.getZoom() < WORLD_UNTIL_ZOOM && setWanted(true)).unsubscribe, [map]);
  return useQuery({
    queryKey: ["world"],
    queryFn: loadWorld,
    enabled: wanted,
    staleTime: "static",
    structuralSharing: false,
  }).data;
}
