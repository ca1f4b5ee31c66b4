import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "dark" | "light" | "night";

export const usePreferences = create<{ theme: Theme }>()(
  persist(
    (): { theme: Theme } => ({
      theme: window.matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark",
    }),
    { name: "beacon.preferences" },
  ),
);
