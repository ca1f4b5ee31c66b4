import { create } from "zustand";
import type { Picture } from "./changes";

const NOTHING: Picture = {
  medevacs: [],
  fires: [],
  reroutes: [],
  consumption: [],
  events: [],
  pending: [],
  counts: { medevacs: 0, fires: 0, reroutes: 0, consumption: 0, events: 0, pending: 0 },
  seq: 0,
  exercise: false,
};

interface Store {
  live: Picture;
  /** False until a first picture has come: an empty list then means nothing. */
  loaded: boolean;
  connection: "connecting" | "live" | "down";
  /** Set while the map and the board show an earlier time. Decisions are always on the live picture. */
  replay: { at: number; picture: Picture } | null;
}

export const usePicture = create<Store>(() => ({
  live: NOTHING,
  loaded: false,
  connection: "connecting",
  replay: null,
}));

/** Part of the picture that the map and the board show: the live one, or the one being replayed. */
export function useShown<T>(pick: (picture: Picture) => T): T {
  return usePicture((store) => pick(store.replay?.picture ?? store.live));
}
