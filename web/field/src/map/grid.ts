import type { Feature } from "geojson";
import { forward } from "mgrs";
import { fromLatLon, toLatLon } from "utm";
import { spacedGrid } from "../ui/words";
import { type Bounds, feature } from "./geojson";

type Point = [lon: number, lat: number];

const SPACINGS_M = [100, 1000, 10_000, 100_000];
const MOST_LINES = 26;
const METRES_PER_DEGREE = 111_000;
const STEPS = 8;

// Where zones are not six degrees wide: off Norway and round Svalbard. Each is a zone with its west and east edges.
const IRREGULAR: Record<number, Record<number, [number, number]>> = {
  56: { 31: [0, 3], 32: [3, 12] },
  72: { 31: [0, 9], 32: [9, 9], 33: [9, 21], 34: [21, 21], 35: [21, 33], 36: [33, 33], 37: [33, 42] },
};
const STRIPS = [-80, 0, 56, 64, 72, 84];

/** The grid reference of a point, to 10 m. The polar caps have none. */
export function gridAt(lon: number, lat: number): string | undefined {
  return lat >= -80 && lat <= 84 ? spacedGrid(forward([lon, lat], 4).replace(/^0/, "")) : undefined;
}

/** The parts of a view that each lie in one zone and one hemisphere. */
function* zonesIn([west, south, east, north]: Bounds): Generator<{ zone: number; box: Bounds }> {
  for (const [index, bottom] of STRIPS.slice(0, -1).entries()) {
    for (let zone = 1; zone <= 60; zone++) {
      const [left, right] = IRREGULAR[bottom]?.[zone] ?? [zone * 6 - 186, zone * 6 - 180];
      const top = STRIPS[index + 1] ?? bottom;
      const box: Bounds = [Math.max(west, left), Math.max(south, bottom), Math.min(east, right), Math.min(north, top)];
      if (box[0] < box[2] && box[1] < box[3]) yield { zone, box };
    }
  }
}

/** The part of a segment inside a box, by Liang and Barsky's method. */
function clipped([x, y]: Point, [toX, toY]: Point, [west, south, east, north]: Bounds): [Point, Point] | undefined {
  const [dx, dy] = [toX - x, toY - y];
  const across = [(west - x) / dx, (east - x) / dx];
  const along = [(south - y) / dy, (north - y) / dy];
  const enters = Math.max(0, Math.min(...across), Math.min(...along));
  const leaves = Math.min(1, Math.max(...across), Math.max(...along));
  const at = (share: number): Point => [x + share * dx, y + share * dy];
  return enters < leaves ? [at(enters), at(leaves)] : undefined;
}

function multiples(step: number, values: number[]): number[] {
  const [first, last] = [Math.floor(Math.min(...values) / step), Math.ceil(Math.max(...values) / step)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function spread(values: number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return Array.from({ length: STEPS + 1 }, (_, index) => low + ((high - low) * index) / STEPS);
}

/** The figures that a line has in a grid reference: kilometres within its 100 km square. */
function figures(metres: number, spacing: number): string {
  const digits = String(metres % 100_000).padStart(5, "0");
  return digits.slice(0, spacing < 1000 ? 3 : 2);
}

function zoneGrid(zone: number, box: Bounds, spacing: number): Feature[] {
  const [west, south, east, north] = box;
  const northern = south >= 0;
  // Just south of the equator northings are near 10,000 km; on it they are 0.
  const corners = [west, east].flatMap((lon) =>
    [south, northern ? north : Math.min(north, -1e-9)].map((lat) => fromLatLon(lat, lon, zone)),
  );
  const eastings = multiples(
    spacing,
    corners.map(({ easting }) => easting),
  );
  const northings = multiples(
    spacing,
    corners.map(({ northing }) => northing),
  );
  const place = (easting: number, northing: number): Point => {
    const { longitude, latitude } = toLatLon(easting, northing, zone, undefined, northern, false);
    return [longitude, latitude];
  };

  function line(points: Point[], metres: number, side: "bottom" | "left"): Feature[] {
    const segments = points.slice(1).flatMap((point, index) => {
      const segment = clipped(points[index] as Point, point, box);
      return segment ? [segment] : [];
    });
    const start = segments[0]?.[0];
    if (!start) return [];
    const drawn = feature({ type: "MultiLineString", coordinates: segments }, { major: metres % (spacing * 10) === 0 });
    const label = feature({ type: "Point", coordinates: start }, { label: figures(metres, spacing), side });
    return spacing < 100_000 ? [drawn, label] : [drawn];
  }

  const northward = (easting: number) => spread(northings).map((northing) => place(easting, northing));
  const eastward = (northing: number) => spread(eastings).map((easting) => place(easting, northing));
  return [
    ...eastings.flatMap((easting) => line(northward(easting), easting, "bottom")),
    ...northings.flatMap((northing) => line(eastward(northing), northing, "left")),
  ];
}

function zoneEdge([west, south, , north]: Bounds): Feature {
  const coordinates = [south, north].map((lat) => [west, lat]);
  return feature({ type: "LineString", coordinates }, { major: true });
}

/** The MGRS grid over a view, as fine as it can be drawn without crowding. From far out, only the zones. */
export function gridLines(view: Bounds): Feature[] {
  const [west, south, east, north] = view;
  const width = (east - west) * Math.cos((((south + north) / 2) * Math.PI) / 180);
  const extent = Math.max(width, north - south) * METRES_PER_DEGREE;
  const spacing = SPACINGS_M.find((metres) => extent / metres <= MOST_LINES);
  return [...zonesIn(view)].flatMap(({ zone, box }) => [
    ...(box[0] > west ? [zoneEdge(box)] : []),
    ...(spacing ? zoneGrid(zone, box, spacing) : []),
  ]);
}
