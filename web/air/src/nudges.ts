import { asReply, Failure } from "./backend";
import { append, backend, connect, note, useApp } from "./store";

const LOOK_EVERY_MS = 30_000;

interface PeriodicSync {
  getTags(): Promise<string[]>;
  register(tag: string, options: { minInterval: number }): Promise<void>;
  unregister(tag: string): Promise<void>;
}

/** For as long as the page is open, reconnect when that is needed and nudge when that is due. */
export function watch(): void {
  const reconnect = () => useApp.getState().link !== "up" && connect();
  useApp.subscribe((state, before) => state.settings !== before.settings && nudgeIfDue());
  setInterval(() => reconnect() || nudgeIfDue(), LOOK_EVERY_MS);
  addEventListener("online", reconnect);
  connect();
}

async function nudgeIfDue(): Promise<void> {
  const { settings, lastNudge } = useApp.getState();
  if (!settings?.city || !settings.preferences.notifications_enabled) return;
  const { nudge_interval_minutes, notify_aqi_threshold } = settings.preferences;
  if (Date.now() - lastNudge < nudge_interval_minutes * 60_000) return;
  useApp.setState({ lastNudge: Date.now() });
  try {
    const report = await backend().nudge();
    if ("skipped" in report) return;
    const answer = note(asReply(report));
    const index = report.pollution.european_aqi;
    if (index === null || index < notify_aqi_threshold) return;
    append(answer);
    if (permission() !== "granted") return;
    const worker = await navigator.serviceWorker.ready;
    await worker.showNotification(report.city, { body: report.meme, tag: "air", icon: "/icon-192.png" });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.status === 0) useApp.setState({ link: "down", lastNudge });
  }
}

export function permission(): NotificationPermission | "unsupported" {
  return "Notification" in window && "serviceWorker" in navigator ? Notification.permission : "unsupported";
}

/** Ask the browser to nudge while the app is closed, or with no interval to stop. False if it will not. */
export async function nudgeInBackground(minutes: number | null): Promise<boolean> {
  const worker = await navigator.serviceWorker?.getRegistration();
  const sync = (worker as { periodicSync?: PeriodicSync } | undefined)?.periodicSync;
  try {
    for (const tag of (await sync?.getTags()) ?? []) await sync?.unregister(tag);
    if (minutes) await sync?.register(backend().address || location.origin, { minInterval: minutes * 60_000 });
    return Boolean(sync) || !minutes;
  } catch {
    return !minutes;
  }
}
