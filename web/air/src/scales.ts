import type { Level } from "./backend";

const LEVELS: Level[] = ["good", "fair", "moderate", "poor", "very_poor", "extremely_poor"];
const BAND = 20;

export const POLLUTANTS = { pm2_5: "PM2.5", pm10: "PM10", no2: "NO₂", o3: "Ozone", so2: "SO₂" };

/** The band of a European index. */
export function levelOf(index: number | null | undefined): Level {
  return index == null ? "unknown" : (LEVELS[Math.floor(index / BAND)] ?? "extremely_poor");
}

export function words(id: string): string {
  return id.replaceAll("_", " ");
}

export function figure(value: number | null | undefined, unit = ""): string {
  return value == null ? "unknown" : `${Math.round(value * 10) / 10}${unit}`;
}

export function age(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}
