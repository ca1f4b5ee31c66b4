import { create } from "zustand";
import { api, Refused, reply, type Schemas } from "../api/client";
import { nodeNow } from "../time/clock";

/** A report that the node has not yet acknowledged. */
export interface Unsent {
  /** The node stores a message once for each id, so sending it again is harmless. */
  id: string;
  text: string;
  sender: string | null;
  /** The time that was given for it, if any. */
  at: string | null;
  /** When it was written, by the node's clock: its report time if it has to wait. */
  written: string;
  /** Why the node refused it. It then waits for a person. */
  refusal?: string;
}

// A key for each report, so that two tabs never overwrite each other's.
const PREFIX = "beacon.unsent.";
/** How long a backlog waits for one reply, so that it keeps its order but no slow model holds it up. */
const PATIENCE_MS = 2000;

function stored(): Unsent[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.sort().map((key) => JSON.parse(localStorage[key]));
}

interface Outbox {
  unsent: Unsent[];
  sending: string[];
  /** The node's answer to the last report that got through. */
  readBack: Schemas["Reply"] | null;
}

export const useOutbox = create<Outbox>(() => ({ unsent: stored(), sending: [], readBack: null }));

function keep(report: Unsent): void {
  localStorage.setItem(PREFIX + report.id, JSON.stringify(report));
  useOutbox.setState({ unsent: stored() });
}

export function discard(report: Unsent): void {
  localStorage.removeItem(PREFIX + report.id);
  useOutbox.setState({ unsent: stored() });
}

/** Sorts by when it was made. `crypto.randomUUID` is missing from pages served over plain HTTP. */
function newId(): string {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("-");
}

/** Keep a report until it is acknowledged. Throws if the browser has no room for it. */
export function queue(message: Pick<Unsent, "text" | "sender" | "at">): Unsent {
  const report = { ...message, id: newId(), written: new Date(nodeNow()).toISOString() };
  keep(report);
  useOutbox.setState({ readBack: null });
  return report;
}

/** One try. A report that is `late` carries the time when it was written. */
export async function send(report: Unsent, late = true): Promise<Schemas["Reply"] | undefined> {
  const { id, text, sender } = report;
  const at = report.at ?? (late ? report.written : null);
  useOutbox.setState(({ sending }) => ({ sending: [...sending, id] }));
  try {
    const readBack = await reply(api.POST("/agent/run", { body: { id, text, sender, at } }));
    discard(report);
    useOutbox.setState({ readBack });
    return readBack;
  } catch (error) {
    const passing = !(error instanceof Refused) || [401, 429, 503].includes(error.status);
    if (!passing) keep({ ...report, refusal: error.message });
    return undefined;
  } finally {
    useOutbox.setState(({ sending }) => ({ sending: sending.filter((other) => other !== id) }));
  }
}

export function isWaiting(report: Unsent): boolean {
  return !report.refusal && !useOutbox.getState().sending.includes(report.id);
}

/** Send whatever waits, oldest first. */
export async function flush(): Promise<void> {
  const unsent = stored();
  // Another tab may have added or sent some.
  if (unsent.length !== useOutbox.getState().unsent.length) useOutbox.setState({ unsent });
  for (const report of unsent) {
    if (!isWaiting(report) || !localStorage.getItem(PREFIX + report.id)) continue;
    await Promise.race([send(report), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  }
}
