import { useEffect, useEffectEvent } from "react";

/** Run `action` on a plain key, unless the key is being typed into something or held down. */
export function useShortcut(key: string, action: () => void, enabled = true): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!enabled || typing || modified || event.repeat || event.key.toLowerCase() !== key) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
}
