import type { Feature, Position } from "geojson";
import { forward } from "mgrs";
import { expect, test } from "vitest";
import type { Bounds } from "./geojson";
import { gridAt, gridLines } from "./grid";

const VIEWS: Record<string, Bounds> = {
  "the middle of a zone": [44.1, 33.0, 44.25, 33.1],
  "a zone's edge": [23.9, 58.3, 24.1, 58.4],
  "the equator": [32.5, -0.05, 32.65, 0.05],
  "the south": [-70.7, -33.5, -70.55, -33.4],
  "Norway's wide zone": [5.2, 60.3, 5.4, 60.4],
};

function vertices({ geometry }: Feature): Position[] {
  return geometry.type === "MultiLineString" ? geometry.coordinates.flat() : [];
}

// The lines come from one library and the references from another, so each checks the other.
test.each(Object.entries(VIEWS))("over %s each line lies on the kilometre that its label names", (_, view) => {
  const features = gridLines(view);
  const labels = features.filter(({ geometry }) => geometry.type === "Point");
  expect(labels.length).toBeGreaterThan(15);
  for (const label of labels) {
    const [start, end] = vertices(features[features.indexOf(label) - 1] as Feature) as [Position, Position];
    const middle = start.map((degrees, axis) => (degrees + (end[axis] as number)) / 2) as [number, number];
    const digits = forward(middle, 5).slice(-10);
    const metres = Number(label.properties?.side === "bottom" ? digits.slice(0, 5) : digits.slice(5));
    const off = Math.abs(metres - Number(label.properties?.label) * 1000);
    expect(Math.min(off, 100_000 - off)).toBeLessThanOrEqual(2);
  }
});

test("no line crosses into the next zone", () => {
  for (const line of gridLines(VIEWS["a zone's edge"] as Bounds)) {
    const longitudes = vertices(line).map(([lon = 0]) => lon);
    expect(Math.min(...longitudes) < 24 - 1e-9 && Math.max(...longitudes) > 24 + 1e-9).toBe(false);
  }
});

test("the whole world gets only the edges of zones", () => {
  const kinds = gridLines([-180, -85, 180, 85]).map(({ geometry }) => geometry.type);
  expect(new Set(kinds)).toEqual(new Set(["LineString"]));
});

test("a reference has no leading zero, and the poles have none", () => {
  expect(gridAt(-157.85, 21.3)).toMatch(/^4Q FJ \d{4} \d{4}$/);
  expect(gridAt(0, 88)).toBeUndefined();
});
