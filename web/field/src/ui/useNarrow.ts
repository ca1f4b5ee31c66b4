import { useSyncExternalStore } from "react";

const NARROW = window.matchMedia("(max-width: 899px)");

function subscribe(listener: () => void) {
  NARROW.addEventListener("change", listener);
  return () => NARROW.removeEventListener("change", listener);
}

/** Whether the page shows one pane at a time, as on a phone. */
export function useNarrow(): boolean {
  return useSyncExternalStore(subscribe, () => NARROW.matches);
}
