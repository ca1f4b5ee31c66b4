import ms from "milsymbol";
import type { Palette } from "./palette";

export const PIXEL_RATIO = 2;

const isPickupSite = (sidc: string) => /^GFS.PY/.test(sidc);

function optionsFor(sidc: string, palette: Palette) {
  if (isPickupSite(sidc)) return { size: 20, strokeWidth: 5 };
  if (!sidc.startsWith("G")) return { size: 15, strokeWidth: 5 };
  // Tactical graphics are bare lines, in a black that a dark map would swallow.
  const hostile = sidc[1] === "H";
  return { size: 19, strokeWidth: 8, monoColor: hostile ? palette.danger : palette.ink };
}

/** The MIL-STD-2525C symbol with this code, on a canvas whose centre is the point that it marks. */
export function drawSymbol(sidc: string, palette: Palette): ImageData | undefined {
  const symbol = new ms.Symbol(sidc, optionsFor(sidc, palette));
  const { x, y } = symbol.getAnchor();
  const { width, height } = symbol.getSize();
  const [halfWidth, halfHeight] = [Math.max(x, width - x), Math.max(y, height - y)];
  const canvas = new OffscreenCanvas(2 * halfWidth * PIXEL_RATIO + 1, 2 * halfHeight * PIXEL_RATIO + 1);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return undefined;
  context.scale(PIXEL_RATIO, PIXEL_RATIO);
  context.translate(halfWidth - x, halfHeight - y);
  if (isPickupSite(sidc)) {
    // Filled, so that casualties stand out from all else.
    context.fillStyle = "#ffd27a";
    context.fill(new Path2D(`M1 1 H${width - 1} V${0.7 * y} L${x} ${y} L1 ${0.7 * y} Z`));
  }
  context.drawImage(symbol.asCanvas(PIXEL_RATIO), 0, 0, width, height);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}
