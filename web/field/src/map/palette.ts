import type { Theme } from "../shell/preferences";

const DARK = {
  water: "#0a0f16",
  land: "#111821",
  detail: "#1c2632",
  border: "#3a4757",
  grid: "#4d6480",
  road: "#5d6b7c",
  faint: "#8f9dae",
  ink: "#e2e8ef",
  route: "#7db8ff",
  warn: "#f0bb55",
  danger: "#ff8a80",
};

const LIGHT: Palette = {
  water: "#d5e1ee",
  land: "#f5f4ef",
  detail: "#e3e1d8",
  border: "#a9b1bb",
  grid: "#6d89ad",
  road: "#9b9c98",
  faint: "#5b6675",
  ink: "#17202b",
  route: "#1558b0",
  warn: "#d96a00",
  danger: "#c0261c",
};

export type Palette = typeof DARK;

/** At night the dark map is turned red by the style sheet, tiles and symbols included. */
export function paletteOf(theme: Theme): Palette {
  return theme === "light" ? LIGHT : DARK;
}

/** With no glyph server in the style, MapLibre draws text in the device's own fonts. */
export const FONT = ["Helvetica Neue", "Segoe UI", "Roboto", "Liberation Sans"];
