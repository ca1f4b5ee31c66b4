import { useMemo } from "react";
import { useNodeClock, useNow } from "./clock";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

type Instant = string | number;

/** A length of time in its two largest units: `45 min`, `3 h 05`, `2 d 4 h`. */
export function duration(milliseconds: number): string {
  const minutes = Math.floor(Math.abs(milliseconds) / MINUTE);
  const hours = Math.floor(minutes / 60);
  if (hours < 1) return `${minutes} min`;
  if (hours < 48) return `${hours} h ${String(minutes % 60).padStart(2, "0")}`;
  return `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/** A rough length of time: `18 h`, `5 d`. */
export function hours(count: number): string {
  return count < 100 ? `${Math.round(count)}\u00a0h` : `${Math.round(count / 24)}\u00a0d`;
}

export function ago(instant: Instant, now: number): string {
  const passed = now - new Date(instant).getTime();
  return passed < MINUTE ? "just now" : `${duration(passed).replaceAll(" ", "\u00a0")} ago`;
}

const formatsByZone = new Map<string, Record<"day" | "time" | "zone", Intl.DateTimeFormat>>();

function formatsOf(timeZone: string) {
  const formats = formatsByZone.get(timeZone) ?? {
    day: new Intl.DateTimeFormat("en-GB", { timeZone, day: "numeric", month: "short" }),
    time: new Intl.DateTimeFormat("en-GB", { timeZone, hour: "2-digit", minute: "2-digit" }),
    zone: new Intl.DateTimeFormat("en-GB", { timeZone, timeZoneName: "short" }),
  };
  formatsByZone.set(timeZone, formats);
  return formats;
}

/** Ways to write an instant in the node's zone. */
export function useTimes() {
  const formats = formatsOf(useNodeClock((clock) => clock.zone));
  const today = formats.day.format(useNow(15 * MINUTE));
  return useMemo(() => {
    const day = (at: Instant) => formats.day.format(new Date(at));
    const clock = (at: Instant) => formats.time.format(new Date(at));
    const zone = (at: Instant) => formats.zone.formatToParts(new Date(at)).at(-1)?.value ?? "";
    /** The clock time, with its day unless that is today. */
    const brief = (at: Instant) => (day(at) === today ? clock(at) : `${day(at)} ${clock(at)}`);
    const zoned = (at: Instant) => `${brief(at)} ${zone(at)}`;
    const dated = (at: Instant) => `${day(at)} ${clock(at)} ${zone(at)}`;
    return { day, clock, zone, brief, zoned, dated };
  }, [formats, today]);
}
