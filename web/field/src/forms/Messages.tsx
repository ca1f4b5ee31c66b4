import { type ReactNode, useEffect, useRef } from "react";

/** The place beside or above a form for its messages. Where they are long, it scrolls to the words that are lit. */
export function Messages({ lit, children }: { lit: string[]; children: ReactNode }) {
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const box = frame.current;
    const mark = box?.querySelector<HTMLElement>("mark[data-lit=true]");
    if (!box || !mark || lit.length === 0 || box.querySelector("mark:hover")) return;
    const hidden =
      mark.offsetTop < box.scrollTop || mark.offsetTop + mark.offsetHeight > box.scrollTop + box.clientHeight;
    if (hidden) box.scrollTop = mark.offsetTop - box.clientHeight / 3;
  }, [lit]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className="sources" aria-label="The words as they came" ref={frame} tabIndex={0}>
      <div className="stack">{children}</div>
    </section>
  );
}
