import type { Fields, Kind } from "../api/client";
import { Explained } from "../ui/Explained";
import { FieldInput } from "./FieldInput";
import { FormLine } from "./FormLine";
import { isNumbered, type Line, lacks, linesOf } from "./layout";
import { useFormSpec } from "./schema";
import type { Editor } from "./useEditor";
import { differing, toInput } from "./values";
import "./forms.css";

interface Props {
  kind: Kind;
  fields: Fields;
  missing?: string[];
  /** Earlier values, to show what has changed since. */
  before?: Fields;
  editor?: Editor;
  lit?: string[];
  onLight?: (names: string[]) => void;
}

/** A record's form. With an editor, a click on a line turns it into its controls. */
export function FormSheet({ kind, fields, missing = [], before = fields, editor, lit = [], onLight }: Props) {
  const spec = useFormSpec(kind);
  if (!spec) return <p className="muted">Waiting for the node's forms…</p>;
  const replaced = Object.fromEntries(differing(before, fields).map((name) => [name, before[name]]));

  const isShown = (line: Line) =>
    isNumbered(line) ||
    lacks(line, missing) ||
    editor?.isOpen(line) ||
    line.fields.some((name) => name in fields || name in replaced);

  const controls = (line: Line, { edits, set }: Editor) =>
    line.fields
      .flatMap((name) => spec[name] ?? [])
      .map((field) => (
        <FieldInput
          key={field.name}
          field={field}
          alone={line.fields.length === 1}
          value={edits[field.name] ?? toInput(field, fields[field.name])}
          onChange={(value) => set(field.name, value)}
          onFocus={() => onLight?.([field.name])}
        />
      ));

  const values = (line: Line) => {
    const content = <FormLine {...{ line, spec, fields, replaced, lit }} missing={lacks(line, missing)} />;
    if (!editor) return <div className="values">{content}</div>;
    return (
      <button
        type="button"
        className="values"
        title={`Edit: ${line.label}`}
        onClick={() => editor.open(line)}
        onFocus={() => onLight?.(line.fields)}
      >
        {content}
      </button>
    );
  };

  return (
    <dl className="sheet" onPointerLeave={() => onLight?.([])}>
      {linesOf(kind, spec)
        .filter(isShown)
        .map((line) => (
          <div
            key={line.label}
            className="line"
            data-line={line.label}
            data-missing={lacks(line, missing)}
            onPointerEnter={() => onLight?.(line.fields)}
          >
            <dt>
              {kind === "medevac" && <b>{line.mark}</b>}
              <span>
                <Explained text={line.label} />
              </span>
            </dt>
            <dd>
              {editor?.isOpen(line) ? (
                <div className="controls" ref={editor.focusRef(line)}>
                  {controls(line, editor)}
                </div>
              ) : (
                values(line)
              )}
            </dd>
          </div>
        ))}
    </dl>
  );
}
