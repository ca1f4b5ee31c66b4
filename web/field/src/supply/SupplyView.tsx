import { Fuel } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Notice";
import { Section } from "../ui/Section";
import { BurndownCard } from "./BurndownCard";
import { type Choice, Matrix, MatrixKey } from "./Matrix";
import { useBurndowns, useMatrix } from "./queries";
import { Requests } from "./Requests";
import "./supply.css";

const WORST_FEW = 4;

export function SupplyView() {
  const { data: matrix, error } = useMatrix();
  const burndowns = useBurndowns().data ?? [];
  const [choice, setChoice] = useState<Choice>();
  if (matrix?.rows.length === 0) {
    return (
      <Empty icon={Fuel} title="No supply has been reported">
        Report what a unit holds and uses, such as “Alpha Co burned 700 gal of diesel in 10 hours, 1300 on hand”, or
        import a spreadsheet under Log.
      </Empty>
    );
  }
  const shown = choice
    ? burndowns.filter(({ forecast }) => forecast.unit === choice.unit && forecast.supply_class === choice.supplyClass)
    : burndowns.slice(0, WORST_FEW);
  return (
    <div className="scroll">
      {!matrix && <Failure error={error} />}
      <Section title="Time left" tools={<MatrixKey />}>
        {matrix && <Matrix matrix={matrix} choice={choice} onChoose={setChoice} />}
      </Section>
      <Section
        title={choice ? "Burndown" : "Burndown: the worst off"}
        tools={
          choice && (
            <Button look="quiet" onClick={() => setChoice(undefined)}>
              Show the worst off
            </Button>
          )
        }
      >
        <div className="burndowns section-body">
          {shown.map((burndown) => (
            <BurndownCard key={burndown.forecast.key} burndown={burndown} />
          ))}
        </div>
      </Section>
      <Requests />
    </div>
  );
}
