import { TriangleAlert } from "lucide-react";
import type { Fields } from "../api/client";
import type { Line } from "./layout";
import type { FormSpec } from "./schema";
import { said } from "./values";

interface Props {
  line: Line;
  spec: FormSpec;
  fields: Fields;
  missing: boolean;
  /** The values that these replace, where a change is being shown. */
  replaced: Fields;
  lit: string[];
}

/** The values of one line, each lit while its words in the message are. */
export function FormLine({ line, spec, fields, missing, replaced, lit }: Props) {
  const shown = line.fields.filter((name) => name in fields || name in replaced);
  return (
    <>
      {shown.map((name) => {
        const field = spec[name];
        if (!field) return null;
        return (
          <span key={name} className="value" data-field={name} data-lit={lit.includes(name)}>
            {replaced[name] != null && <del>{said(field, replaced[name])}</del>}
            {name in fields && (name in replaced ? <ins>{said(field, fields[name])}</ins> : said(field, fields[name]))}
          </span>
        );
      })}
      {missing && (
        <span className="lacking">
          <TriangleAlert />
          {shown.length ? "incomplete" : "missing"}
        </span>
      )}
      {!missing && shown.length === 0 && <span className="muted">not sent</span>}
    </>
  );
}
