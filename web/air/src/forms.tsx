import { type InputHTMLAttributes, type ReactNode, useState } from "react";
import { Failure } from "./backend";

interface Control<T> {
  label: ReactNode;
  value: T;
  set: (value: T) => void;
}

export function Field({ label, set, ...input }: Control<string> & InputHTMLAttributes<HTMLInputElement>) {
  return (
    <label>
      {label}
      <input {...input} onChange={(event) => set(event.target.value)} />
    </label>
  );
}

export function Tick({ label, value, set, radio }: Control<boolean> & { radio?: string }) {
  return (
    <label className="tick">
      <input
        type={radio ? "radio" : "checkbox"}
        name={radio}
        checked={value}
        onChange={(event) => set(event.target.checked)}
      />
      <span>{label}</span>
    </label>
  );
}

/** A value that was set elsewhere is offered too. */
export function Choose<T extends string | number>({ label, value, set, among }: Control<T> & { among: T[] }) {
  const all = among.includes(value) ? among : [...among, value];
  return (
    <label>
      {label}
      <select value={value} onChange={(event) => set(all[event.target.selectedIndex] ?? value)}>
        {all.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
}

/** What the last task came to, and a way to run another. */
export function useTask(): [string, (task: () => Promise<string>) => Promise<void>] {
  const [outcome, setOutcome] = useState("");
  async function run(task: () => Promise<string>) {
    setOutcome("Working…");
    try {
      setOutcome(await task());
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      setOutcome(error.message);
    }
  }
  return [outcome, run];
}
