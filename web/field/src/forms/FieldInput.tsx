import { words } from "../ui/words";
import type { FieldSpec } from "./schema";

const PLACEHOLDERS: Record<string, string> = {
  avoid: "one name; another",
  frequency: "MHz",
  hours: "hours",
  time: "HHMM",
  time_zone: "letter",
};

interface Props {
  field: FieldSpec;
  value: string | string[];
  /** Whether the line's own label already names it. */
  alone: boolean;
  onChange: (value: string | string[]) => void;
  onFocus: () => void;
}

export function FieldInput({ field, value, alone, onChange, onFocus }: Props) {
  const name = <span className={alone ? "unseen" : undefined}>{field.title}</span>;
  if (Array.isArray(value)) {
    const toggle = (option: string) => field.options.filter((each) => value.includes(each) !== (each === option));
    return (
      <fieldset className="options" title={field.hint} onFocus={onFocus}>
        <legend className="unseen">{field.title}</legend>
        {field.options.map((option) => (
          <label key={option} className="row">
            <input type="checkbox" checked={value.includes(option)} onChange={() => onChange(toggle(option))} />
            {words(option)}
          </label>
        ))}
      </fieldset>
    );
  }
  const shared = {
    name: field.name,
    value,
    onFocus,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (field.control === "choice" || field.control === "switch") {
    const options =
      field.control === "switch"
        ? Object.entries({ true: "yes", false: "no" })
        : field.options.map((option) => [option, words(option)]);
    return (
      <label className="labelled" data-field={field.name} title={field.hint}>
        {name}
        <select {...shared}>
          <option value="">—</option>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      </label>
    );
  }
  // A phone's decimal keypad has no minus sign.
  const keypad = field.control === "number" && !["lat", "lon"].includes(field.name);
  return (
    <label className="labelled" data-field={field.name} title={field.hint}>
      {name}
      <input
        {...shared}
        inputMode={keypad ? "decimal" : undefined}
        placeholder={PLACEHOLDERS[field.name]}
        autoComplete="off"
        spellCheck={false}
      />
    </label>
  );
}
