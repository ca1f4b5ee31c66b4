import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "dark" | "light" | "night";

interface Preferences {
  theme: Theme;
  /** The links whose layers the map leaves out. */
  hiddenLayers: string[];
}

export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      theme: window.matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark",
      hiddenLayers: [],
    }),
    { name: "beacon.preferences" },
  ),
);
