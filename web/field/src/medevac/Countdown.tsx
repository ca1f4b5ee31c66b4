import { AlarmClock, Timer } from "lucide-react";
import type { FieldRecord } from "../api/client";
import { isOpen } from "../records/describe";
import { useNow } from "../time/clock";
import { duration, MINUTE, useTimes } from "../time/format";
import { Badge } from "../ui/Badge";

const NEAR = 15 * MINUTE;

/** The time left to a MEDEVAC's limit, now or `at` a past time. Nothing, for any other record. */
export function Countdown({ record, at }: { record: FieldRecord; at?: number }) {
  return record.due_at && isOpen(record) ? <TimeLeft due={record.due_at} at={at} /> : null;
}

function TimeLeft({ due, at }: { due: string; at?: number }) {
  const now = useNow(5000);
  const left = Date.parse(due) - (at ?? now);
  const title = `Due at ${useTimes().zoned(due)}`;
  if (left < 0) {
    return (
      <Badge tone="danger" icon={AlarmClock} title={title}>
        {duration(left)} overdue
      </Badge>
    );
  }
  return (
    <Badge tone={left < NEAR ? "warn" : "plain"} icon={Timer} title={title}>
      {duration(left)} left
    </Badge>
  );
}
