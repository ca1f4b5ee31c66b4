import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ForOperators } from "../access/ForOperators";
import { useMay } from "../access/session";
import { api, reply, type Schemas } from "../api/client";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Labelled } from "../ui/Labelled";
import { Failure } from "../ui/Notice";
import { Section } from "../ui/Section";

type Name = keyof Schemas["Thresholds"];

const LABELS: Record<Name, string> = {
  amber_hours: "Amber below (h)",
  red_hours: "Red below (h)",
  amber_percent: "Amber below (%)",
  red_percent: "Red below (%)",
  supply_horizon_hours: "Warn of run-out within (h)",
  medevac_warning_minutes: "Warn of a MEDEVAC limit (min)",
  decision_wait_minutes: "A decision may wait (min)",
  silence_hours: "A unit is silent after (h)",
  hazard_hours: "A threat is recent for (h)",
  ied_radius_m: "Keep from an IED (m)",
  contact_radius_m: "Keep from fire (m)",
  cbrn_radius_m: "Keep from CBRN (m)",
  avoid_radius_m: "Keep from an avoided place (m)",
  pickup_threat_m: "Threat near a pickup site (m)",
};
const meta = { topics: ["thresholds"] };

export function Thresholds() {
  const [edits, setEdits] = useState<Partial<Record<Name, string>>>({});
  const mayChange = useMay("operator");
  const current = useQuery({ queryKey: ["thresholds"], queryFn: () => reply(api.GET("/thresholds")), meta });
  const changes = Object.entries(edits).map(([name, typed]) => [name, typed ? Number(typed) : null] as const);
  const save = useMutation({
    mutationFn: () => reply(api.PATCH("/thresholds", { body: Object.fromEntries(changes) })),
    meta,
  });
  return (
    <Section title="Thresholds">
      <Form className="stack section-body" onSubmit={() => save.mutate(undefined, { onSuccess: () => setEdits({}) })}>
        <div className="field-grid">
          {(Object.keys(LABELS) as Name[]).map((name) => (
            <Labelled key={name} label={LABELS[name]}>
              <input
                type="number"
                step="any"
                readOnly={!mayChange}
                value={edits[name] ?? current.data?.[name] ?? ""}
                onChange={({ target }) => setEdits({ ...edits, [name]: target.value })}
              />
            </Labelled>
          ))}
        </div>
        <ForOperators>
          <div className="row">
            <Button look="primary" type="submit" disabled={changes.length === 0 || save.isPending}>
              Save the thresholds
            </Button>
            <span className="small muted">They hold on every node. An empty one goes back to its default.</span>
          </div>
        </ForOperators>
        <Failure error={save.error ?? current.error} />
      </Form>
    </Section>
  );
}
