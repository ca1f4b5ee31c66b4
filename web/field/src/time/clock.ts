import { useSyncExternalStore } from "react";
import { create } from "zustand";
import { usePicture } from "../picture/store";

/** The node's clock, which may be wrong by this device's, and in the demo runs at a speed of its own. */
export const useNodeClock = create(() => ({ reading: Date.now(), readAt: Date.now(), speed: 1, zone: "UTC" }));

export function nodeNow(): number {
  const { reading, readAt, speed } = useNodeClock.getState();
  return reading + (Date.now() - readAt) * speed;
}

export function setClock(change: { reading?: number; speed?: number; zone?: string }): void {
  useNodeClock.setState({ reading: nodeNow(), readAt: Date.now(), ...change });
  useTick.setState(nodeNow(), true);
}

const useTick = create(nodeNow);
setInterval(() => useTick.setState(nodeNow(), true), 1000);

/** The node's time, rounded down to `step` milliseconds, which is how often the caller is drawn again. */
export function useNow(step = 60_000): number {
  return useSyncExternalStore(useTick.subscribe, () => Math.floor(useTick.getState() / step) * step);
}

/** The time of the picture that is shown: now, or the moment being replayed. */
export function useShownTime(step?: number): number {
  const now = useNow(step);
  return usePicture((store) => store.replay?.at) ?? now;
}
