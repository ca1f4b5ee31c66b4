import { api, reply, type Schemas } from "../api/client";
import { queries, refresh } from "../api/queries";
import { useLastAction } from "../records/queries";
import { LIMIT, type Picture, withChanges } from "./changes";
import { usePicture } from "./store";

const RETRY_MS = 1000;
const REFRESH_MS = 300;
/** A request that hangs on a dead link must not hold up all later rounds. */
const REFRESH_LIMIT_MS = 10_000;
const REFILL_MS = 5000;

/** Keeps the picture, and every query that rests on the log, up to date. */
export class PictureStream {
  private source?: EventSource;
  private retry?: number;
  private refreshing?: number;
  private readonly outdated = new Set<string>();
  private readonly refills = window.setInterval(() => this.refill(), REFILL_MS);

  constructor() {
    this.open();
  }

  close(): void {
    this.source?.close();
    clearTimeout(this.retry);
    clearTimeout(this.refreshing);
    clearInterval(this.refills);
  }

  /** Give this connection up, and try another. That one starts from a snapshot: the node may have a new database. */
  drop(): void {
    this.source?.close();
    usePicture.setState({ connection: "down" });
    clearTimeout(this.retry);
    this.retry = window.setTimeout(() => this.open(), RETRY_MS);
  }

  private open(): void {
    this.source = new EventSource(`/state/stream?limit=${LIMIT}`);
    this.source.addEventListener("snapshot", ({ data }) => this.replace(JSON.parse(data)));
    this.source.addEventListener("change", ({ data }) => this.apply(JSON.parse(data)));
    this.source.addEventListener("error", () => this.drop());
  }

  private replace(live: Picture): void {
    const { loaded, connection } = usePicture.getState();
    usePicture.setState({ live, loaded: true, connection: "live" });
    // After a reset or a restore, the same record can be back at an earlier version.
    useLastAction.setState({ result: undefined });
    if (loaded || connection === "down") queries.invalidateQueries();
  }

  private apply(changes: Schemas["Changes"]): void {
    usePicture.setState(({ live }) => ({ live: withChanges(live, changes) }));
    for (const topic of changes.topics) this.outdated.add(topic);
    for (const record of changes.records) this.outdated.add(record.kind).add(record.event_uuid);
    this.refreshSoon();
  }

  /** A burst of commits costs one round of requests, and no round starts before the last has ended. */
  private refreshSoon(): void {
    if (this.outdated.size === 0) return;
    this.refreshing ??= window.setTimeout(async () => {
      const topics = [...this.outdated];
      this.outdated.clear();
      await Promise.race([refresh(topics), new Promise((resolve) => setTimeout(resolve, REFRESH_LIMIT_MS))]);
      this.refreshing = undefined;
      this.refreshSoon();
    }, REFRESH_MS);
  }

  /** Of a long queue the page holds only the head, which runs short as it is decided. */
  private async refill(): Promise<void> {
    const { live, connection } = usePicture.getState();
    if (connection !== "live" || live.pending.length >= Math.min(live.counts.pending, LIMIT)) return;
    try {
      const { pending, seq } = await reply(api.GET("/state", { params: { query: { limit: LIMIT } } }));
      usePicture.setState(({ live }) => (live.seq === seq ? { live: { ...live, pending } } : {}));
    } catch {
      this.drop();
    }
  }
}
