import type { Feature, FeatureCollection, Geometry, Position } from "geojson";

export type Bounds = [west: number, south: number, east: number, north: number];

export function collection(features: Feature[]): FeatureCollection {
  return { type: "FeatureCollection", features };
}

export function feature(geometry: Geometry, properties: Feature["properties"] = {}): Feature {
  return { type: "Feature", geometry, properties };
}

/** Beacon writes latitude first, and GeoJSON longitude. */
export function pointAt([lat = 0, lon = 0]: number[]): Geometry {
  return { type: "Point", coordinates: [lon, lat] };
}

function positionsOf(geometry: Geometry): Position[] {
  switch (geometry.type) {
    case "Point":
      return [geometry.coordinates];
    case "MultiPoint":
    case "LineString":
      return geometry.coordinates;
    case "MultiLineString":
    case "Polygon":
      return geometry.coordinates.flat();
    case "MultiPolygon":
      return geometry.coordinates.flat(2);
    case "GeometryCollection":
      return geometry.geometries.flatMap(positionsOf);
  }
}

export function boundsOf(features: Feature[]): Bounds | undefined {
  let bounds: Bounds | undefined;
  for (const [lon = 0, lat = 0] of features.flatMap(({ geometry }) => positionsOf(geometry))) {
    const [west, south, east, north] = bounds ?? [lon, lat, lon, lat];
    bounds = [Math.min(west, lon), Math.min(south, lat), Math.max(east, lon), Math.max(north, lat)];
  }
  return bounds;
}
