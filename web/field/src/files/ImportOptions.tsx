import type { Schemas } from "../api/client";
import { Labelled } from "../ui/Labelled";

export type Options = Pick<Schemas["Upload"], "date_order" | "decimal" | "split" | "unit" | "date">;

const CHOICES = [
  { name: "date_order", label: "Dates", values: { dmy: "day first", mdy: "month first", ymd: "year first" } },
  { name: "decimal", label: "Decimal mark", values: { point: "point: 1.5", comma: "comma: 1,5" } },
  { name: "split", label: "A message is", values: { lines: "a line", paragraphs: "a paragraph" } },
] as const;

/** What a file may leave open. */
export function ImportOptions({ options, onChange }: { options: Options; onChange: (options: Options) => void }) {
  const bound = (name: keyof Options) => ({
    value: options[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...options, [name]: target.value }),
  });
  return (
    <div className="fields">
      {CHOICES.map(({ name, label, values }) => (
        <Labelled key={name} label={label}>
          <select {...bound(name)}>
            <option value="">as it seems</option>
            {Object.entries(values).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        </Labelled>
      ))}
      <Labelled label="Unit, if unnamed">
        <input {...bound("unit")} />
      </Labelled>
      <Labelled label="Day, if undated">
        <input type="date" {...bound("date")} />
      </Labelled>
    </div>
  );
}
