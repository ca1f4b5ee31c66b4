import { create } from "zustand";
import { persist } from "zustand/middleware";
import { Backend, Failure, type Reply, type Settings } from "./backend";

const KEPT_ENTRIES = 40;

/** A reply, and when its numbers were fetched. */
export interface Answer {
  reply: Reply;
  fetched: number;
}

export type Entry = { id: number } & ({ said: string } | Answer);

interface State {
  address: string;
  entries: Entry[];
  /** The last reply about a place, which the pill shows. */
  latest: Answer | null;
  lastNudge: number;
  settings: Settings | null;
  link: "connecting" | "up" | "down";
  waiting: boolean;
}

export const useApp = create<State>()(
  persist(
    (): State => ({
      address: "",
      entries: [],
      latest: null,
      lastNudge: 0,
      settings: null,
      link: "connecting",
      waiting: false,
    }),
    {
      name: "beacon-air",
      version: 1,
      partialize: ({ address, entries, latest, lastNudge }) => ({ address, entries, latest, lastNudge }),
    },
  ),
);

export function backend(): Backend {
  return new Backend(useApp.getState().address);
}

/** Find out whether the backend is there, and read its settings if it has any. */
export async function connect(): Promise<void> {
  const server = backend();
  const [health, settings] = await Promise.allSettled([server.health(), server.settings()]);
  if (server.address !== useApp.getState().address) return;
  useApp.setState({
    link: health.status === "fulfilled" ? "up" : "down",
    settings: settings.status === "fulfilled" ? settings.value : null,
  });
}

/** Whether the message was answered. One that was not is left for the user to send again. */
export async function send(said: string): Promise<boolean> {
  append({ said });
  useApp.setState({ waiting: true });
  try {
    append(note(await backend().chat(said)));
    if (useApp.getState().link !== "up") await connect();
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.status === 0) useApp.setState({ link: "down" });
    append(note({ message: error.message, kind: "error" }));
    return false;
  } finally {
    useApp.setState({ waiting: false });
  }
}

/** Date a reply, and put it in the pill if it is about a place. */
export function note(reply: Reply): Answer {
  const answer = { reply, fetched: Date.now() - 1000 * (reply.details?.age_s ?? 0) };
  if (reply.pollution) useApp.setState({ latest: answer });
  return answer;
}

export function append(entry: { said: string } | Answer): void {
  useApp.setState(({ entries }) => ({
    entries: [...entries, { ...entry, id: (entries.at(-1)?.id ?? 0) + 1 }].slice(-KEPT_ENTRIES),
  }));
}
