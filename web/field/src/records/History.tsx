import type { Schemas } from "../api/client";
import { useTimes } from "../time/format";

export function History({ entries }: { entries: Schemas["HistoryEntry"][] }) {
  const times = useTimes();
  return (
    <section className="stack" aria-label="History">
      <h3 className="eyebrow">History</h3>
      <ol className="history">
        {entries.map((entry) => (
          <li key={entry.id}>
            <time dateTime={entry.at} className="muted">
              {times.zoned(entry.at)}
            </time>
            <p className="sentence">
              {entry.summary} <span className="muted">· {entry.by}</span>
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}
