import { addProtocol, type LayerSpecification, type SourceSpecification } from "maplibre-gl";
import { PMTiles, Protocol, TileType } from "pmtiles";
import { FONT, type Palette } from "./palette";

const URL = `${location.origin}/map/basemap.pmtiles`;

export interface Basemap {
  source: SourceSpecification;
  /** The names of its vector layers. A raster file has none. */
  layers: string[];
  attribution?: string;
}

/** Read the header of the user's PMTiles file. */
export async function loadBasemap(): Promise<Basemap> {
  const tiles = new PMTiles(URL);
  const protocol = new Protocol();
  protocol.add(tiles);
  addProtocol("pmtiles", protocol.tile);
  const { tileType } = await tiles.getHeader();
  const metadata = (await tiles.getMetadata()) as { vector_layers?: { id: string }[]; attribution?: string };
  const url = `pmtiles://${URL}`;
  return {
    source: tileType === TileType.Mvt ? { type: "vector", url } : { type: "raster", url, tileSize: 256 },
    layers: metadata.vector_layers?.map(({ id }) => id) ?? [],
    attribution: metadata.attribution?.replace(/<[^>]*>/g, "").replaceAll("&copy;", "©"),
  };
}

/** Vector layers are drawn by what their names mean in the Protomaps and OpenMapTiles schemas; others as outlines. */
export function basemapLayers({ source, layers }: Basemap, palette: Palette): LayerSpecification[] {
  if (source.type === "raster") return [{ id: "basemap", type: "raster", source: "basemap" }];
  const drawn = layers.flatMap((name): LayerSpecification[] => {
    const layer = { source: "basemap", "source-layer": name };
    const fill = (colour: string): LayerSpecification => ({
      ...layer,
      id: `basemap-fill-${name}`,
      type: "fill",
      filter: ["==", ["geometry-type"], "Polygon"],
      paint: { "fill-color": colour },
    });
    const line = (colour: string): LayerSpecification => ({
      ...layer,
      id: `basemap-line-${name}`,
      type: "line",
      paint: { "line-color": colour, "line-width": 0.8 },
    });
    if (/earth|^land(use|cover)$|park|poi|_name|housenumber/.test(name)) return [];
    if (/water|ocean/.test(name)) return [fill(palette.water), line(palette.grid)];
    if (/building/.test(name)) return [fill(palette.detail)];
    if (!/place/.test(name)) return [line(palette.border)];
    return [
      {
        ...layer,
        id: `basemap-name-${name}`,
        type: "symbol",
        layout: { "text-field": ["get", "name"], "text-font": FONT, "text-size": 11 },
        paint: { "text-color": palette.faint },
      },
    ];
  });
  const order = ["fill", "line", "symbol"];
  return drawn.sort((a, b) => order.indexOf(a.type) - order.indexOf(b.type));
}
