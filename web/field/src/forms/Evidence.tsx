import type { Span } from "../api/client";
import "./forms.css";

interface Piece {
  start: number;
  text: string;
  fields: string[];
  unread: boolean;
}

/** Cut a message wherever a span starts or ends. Spans count code points, where JavaScript counts UTF-16 units. */
function piecesOf(text: string, evidence: Record<string, Span[]>, unread: Span[]): Piece[] {
  const characters = Array.from(text);
  const ends = [0, characters.length, ...Object.values(evidence).flat(2), ...unread.flat()];
  const cuts = [...new Set(ends)].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((start, index) => {
    const covers = (spans: Span[]) => spans.some(([from = 0, to = 0]) => from <= start && start < to);
    return {
      start,
      text: characters.slice(start, cuts[index + 1]).join(""),
      fields: Object.entries(evidence).flatMap(([name, spans]) => (covers(spans) ? [name] : [])),
      unread: covers(unread),
    };
  });
}

interface Props {
  text: string;
  evidence?: Record<string, Span[]>;
  unread?: Span[];
  lit?: string[];
  onLight?: (names: string[]) => void;
}

/** A message as it came, with the words behind each field underlined, and those that went unread marked. */
export function Evidence({ text, evidence = {}, unread = [], lit = [], onLight }: Props) {
  return (
    <blockquote className="message verbatim" dir="auto" onPointerLeave={() => onLight?.([])}>
      {piecesOf(text, evidence, unread).map(({ start, text, fields, unread }) => {
        if (fields.length === 0 && !unread) return text;
        return (
          <mark
            key={start}
            className={fields.length ? "read" : "unread"}
            title={fields.length ? undefined : "This went into no record"}
            data-lit={fields.some((name) => lit.includes(name))}
            onPointerEnter={() => onLight?.(fields)}
          >
            {text}
          </mark>
        );
      })}
    </blockquote>
  );
}
