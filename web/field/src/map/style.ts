import type { ExpressionSpecification, LayerSpecification, StyleSpecification } from "maplibre-gl";
import { type Basemap, basemapLayers } from "./basemap";
import { collection } from "./geojson";
import { FONT, type Palette } from "./palette";

export const SOURCES = ["world", "grid", "roads", "hazards", "routes", "symbols", "selection"] as const;
export type Source = (typeof SOURCES)[number];

/** The layers whose features open a record when they are clicked. */
export const CLICKABLE = ["symbols", "routes-confirmed", "routes-proposed", "hazard-areas", "hazard-roads"];

export const WORLD_UNTIL_ZOOM = 8.5;

const is = (type: string): ExpressionSpecification => ["==", ["geometry-type"], type];
const LABEL = { "text-field": ["get", "label"] as ExpressionSpecification, "text-font": FONT };
const ROUND = { "line-cap": "round", "line-join": "round" } as const;

const lettering = (colour: string, { land }: Palette) => ({
  "text-color": colour,
  "text-halo-color": land,
  "text-halo-width": 1.5,
});

function ground(palette: Palette): LayerSpecification[] {
  // The outlines are good to a few kilometres, so close in they would mislead: they fade into plain ground.
  const sea: ExpressionSpecification = [
    "interpolate",
    ["linear"],
    ["zoom"],
    7,
    palette.water,
    WORLD_UNTIL_ZOOM,
    palette.land,
  ];
  return [
    { id: "sea", type: "background", paint: { "background-color": sea } },
    { id: "land", type: "fill", source: "world", maxzoom: WORLD_UNTIL_ZOOM, paint: { "fill-color": palette.land } },
    {
      id: "borders",
      type: "line",
      source: "world",
      maxzoom: WORLD_UNTIL_ZOOM,
      paint: { "line-color": palette.border },
    },
  ];
}

function terrain(palette: Palette): LayerSpecification[] {
  return [
    {
      id: "grid",
      type: "line",
      source: "grid",
      paint: { "line-color": palette.grid, "line-opacity": ["case", ["get", "major"], 0.55, 0.2] },
      filter: is("LineString"),
    },
    {
      id: "roads",
      type: "line",
      source: "roads",
      layout: ROUND,
      paint: { "line-color": palette.road, "line-width": ["case", ["==", ["get", "main"], true], 2.4, 1.3] },
    },
    {
      id: "places",
      type: "circle",
      source: "roads",
      filter: is("Point"),
      minzoom: 8,
      paint: { "circle-radius": 2.5, "circle-color": palette.faint },
    },
    {
      id: "hazard-areas",
      type: "fill",
      source: "hazards",
      filter: is("Polygon"),
      paint: { "fill-color": palette.danger, "fill-opacity": 0.13, "fill-outline-color": palette.danger },
    },
    {
      id: "hazard-roads",
      type: "line",
      source: "hazards",
      paint: {
        "line-color": palette.danger,
        "line-width": ["case", is("Polygon"), 1, 5],
        "line-dasharray": [0.5, 0.7],
      },
    },
    {
      id: "selection-glow",
      type: "line",
      source: "selection",
      layout: ROUND,
      paint: { "line-color": palette.route, "line-width": 11, "line-opacity": 0.2 },
    },
    {
      id: "routes-confirmed",
      type: "line",
      source: "routes",
      filter: ["get", "confirmed"],
      layout: ROUND,
      paint: { "line-color": palette.route, "line-width": 3.5 },
    },
    {
      id: "routes-proposed",
      type: "line",
      source: "routes",
      filter: ["!", ["get", "confirmed"]],
      paint: { "line-color": palette.warn, "line-width": 3, "line-dasharray": [2, 1.3] },
    },
  ];
}

/** Later layers have first call on the room for their text. */
function labels(palette: Palette): LayerSpecification[] {
  const freely = { "text-radial-offset": 0.5, "text-justify": "auto" } as const;
  return [
    {
      id: "road-names",
      type: "symbol",
      source: "roads",
      filter: is("LineString"),
      minzoom: 9,
      layout: { ...LABEL, "symbol-placement": "line", "text-size": 10, "text-offset": [0, -0.8] },
      paint: lettering(palette.faint, palette),
    },
    {
      id: "place-names",
      type: "symbol",
      source: "roads",
      filter: is("Point"),
      minzoom: 8,
      layout: { ...LABEL, ...freely, "text-size": 10, "text-variable-anchor": ["top", "left", "right", "bottom"] },
      paint: lettering(palette.faint, palette),
    },
    {
      id: "grid-figures",
      type: "symbol",
      source: "grid",
      filter: is("Point"),
      layout: {
        ...LABEL,
        "text-size": 10,
        "text-anchor": ["match", ["get", "side"], "left", "left", "bottom"],
        "text-radial-offset": 0.4,
      },
      paint: lettering(palette.faint, palette),
    },
    {
      id: "selection-ring",
      type: "circle",
      source: "selection",
      filter: is("Point"),
      paint: {
        "circle-radius": 19,
        "circle-color": palette.route,
        "circle-opacity": 0.18,
        "circle-stroke-color": palette.route,
        "circle-stroke-width": 1.5,
      },
    },
    {
      id: "symbol-names",
      type: "symbol",
      source: "symbols",
      layout: {
        ...LABEL,
        "symbol-sort-key": ["-", ["get", "rank"]],
        "text-size": 11,
        "text-variable-anchor": ["top", "left", "right", "bottom", "top-left", "top-right", "bottom-left"],
        "text-radial-offset": 1.35,
        "text-justify": "auto",
        "text-max-width": 8,
        "text-padding": 0,
        "text-line-height": 1.05,
      },
      paint: { ...lettering(palette.ink, palette), "text-opacity": ["case", ["get", "stale"], 0.75, 1] },
    },
    {
      id: "symbols",
      type: "symbol",
      source: "symbols",
      layout: {
        "icon-image": ["get", "sidc"],
        "icon-allow-overlap": true,
        "icon-padding": 0,
        "symbol-sort-key": ["get", "rank"],
      },
      paint: { "icon-opacity": ["case", ["get", "stale"], 0.5, 1] },
    },
  ];
}

/** A style that needs nothing from any other host. Its sources start empty. */
export function styleOf(palette: Palette, basemap?: Basemap): StyleSpecification {
  const sources = Object.fromEntries(SOURCES.map((name) => [name, { type: "geojson" as const, data: collection([]) }]));
  return {
    version: 8,
    sources: basemap ? { ...sources, basemap: basemap.source } : sources,
    layers: [
      ...ground(palette),
      ...(basemap ? basemapLayers(basemap, palette) : []),
      ...terrain(palette),
      ...labels(palette),
    ],
  };
}
