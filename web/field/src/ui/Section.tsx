import type { ReactNode } from "react";
import { Explained } from "./Explained";

interface Props {
  title: string;
  count?: number;
  tools?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Section({ title, count, tools, className = "", children }: Props) {
  return (
    <section className={`section ${className}`} aria-label={title}>
      <header>
        <h2 className="eyebrow">
          <Explained text={title} />
        </h2>
        {Boolean(count) && <span className="count">{count?.toLocaleString("en")}</span>}
        <span className="grow" />
        {tools}
      </header>
      {children}
    </section>
  );
}
