import { Button } from "./Button";

interface Props<Name extends string> {
  label: string;
  options: Record<Name, string>;
  value: Name;
  onChange: (name: Name) => void;
}

/** A row of buttons that picks one part of a view. */
export function Segments<Name extends string>({ label, options, value, onChange }: Props<Name>) {
  return (
    <nav className="segments" aria-label={label}>
      {(Object.keys(options) as Name[]).map((name) => (
        <Button key={name} look="quiet" aria-pressed={name === value} onClick={() => onChange(name)}>
          {options[name]}
        </Button>
      ))}
    </nav>
  );
}
