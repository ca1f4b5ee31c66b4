import type { Schemas } from "../api/client";
import { hours } from "../time/format";
import { capitalised } from "../ui/words";
import { COLOURS, lookOf } from "./colours";

const SHORT_NAMES: Record<string, string> = {
  I: "Rations",
  II: "Kit",
  III: "Fuel",
  IV: "Building",
  V: "Ammo",
  VI: "Personal",
  VII: "Vehicles",
  VIII: "Medical",
  IX: "Parts",
  X: "Civil aid",
};

export interface Choice {
  unit: string;
  supplyClass: string | null;
}

interface Props {
  matrix: Schemas["Matrix"];
  choice?: Choice;
  onChoose: (choice: Choice) => void;
}

/** Units against classes of supply. A cell shows its worst-off item, and opens the charts of them all. */
export function Matrix({ matrix: { columns, rows }, choice, onChoose }: Props) {
  return (
    <div className="matrix">
      <table>
        <thead>
          <tr>
            <th scope="col">
              <span className="unseen">Unit</span>
            </th>
            {columns.map(({ supply_class, name }) => (
              <th key={name} scope="col" title={`Class ${supply_class ?? "not known"}: ${name}`}>
                <b>{supply_class}</b> {SHORT_NAMES[supply_class ?? ""] ?? "Other"}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ unit, cells }) => (
            <tr key={unit}>
              <th scope="row" title={unit}>
                <div className="clip">{unit}</div>
              </th>
              {columns.map(({ supply_class: supplyClass, name }, index) => (
                <td key={name}>
                  <Cell
                    cell={cells[index]}
                    chosen={choice?.unit === unit && choice.supplyClass === supplyClass}
                    onChoose={() => onChoose({ unit, supplyClass })}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ cell, chosen, onChoose }: { cell?: Schemas["Cell"] | null; chosen: boolean; onChoose: () => void }) {
  if (!cell) return <span className="unreported" title="Not reported" />;
  const { tone, icon: Icon } = lookOf(cell.colour);
  const title = `${capitalised(cell.item ?? "this class")}: ${cell.colour ?? "no forecast"}, reported ${hours(cell.age_hours)} ago`;
  return (
    <button
      type="button"
      data-tone={tone}
      data-colour={cell.colour}
      aria-pressed={chosen}
      title={title}
      onClick={onChoose}
    >
      <Icon role="img" aria-label={cell.colour ?? "no forecast"} />
      {cell.text}
    </button>
  );
}

export function MatrixKey() {
  return (
    <span className="row age matrix-key" aria-hidden="true">
      {COLOURS.map((colour) => {
        const { tone, icon: Icon } = lookOf(colour);
        return (
          <span key={colour} className="row" data-tone={tone}>
            <Icon className="toned" />
            {colour}
          </span>
        );
      })}
    </span>
  );
}
