import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";

export type Report = Schemas["Report"];

const CASUALTY_WORDS =
  /wound|injur|casualt|[cm]\w{2}evac|dust ?off|bleed|unconscious|tourniquet|medic\b|patient|stretcher|litter|\b(hurt|shot|hit|wia|kia|gsw)\b|man down|(9|nine)[- ]?line/i;

export function useInbox() {
  return useQuery({
    queryKey: ["inbox"],
    queryFn: () => reply(api.GET("/inbox")),
    meta: { topics: ["report"] },
  });
}

/** Whether what went into no record may be about a casualty. It errs toward yes: the cost is one look. */
export function mayBeCasualty({ text, unread, created, changed }: Report): boolean {
  const characters = Array.from(text);
  const partlyRead = created.length + changed.length > 0;
  const parts = partlyRead ? unread.map(([start, end]) => characters.slice(start, end).join("")) : [text];
  return parts.some((part) => CASUALTY_WORDS.test(part));
}
