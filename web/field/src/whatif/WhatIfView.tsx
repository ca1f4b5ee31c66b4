import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, useMemo } from "react";
import { api, reply } from "../api/client";
import { useRoster } from "../roster/useRoster";
import { useRoads } from "../routes/roads";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Labelled } from "../ui/Labelled";
import { Failure } from "../ui/Notice";
import { type Answers, assumptionsOf, NOTHING_ASSUMED, useComparison } from "./comparison";
import { Outcomes } from "./Outcomes";

const MOST_SUGGESTIONS = 2000;

function Suggestions({ id, names }: { id: string; names: string[] }) {
  return (
    <datalist id={id}>
      {names.map((name) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

export function WhatIfView() {
  const { answers, comparison } = useComparison();
  const units = useRoster().data ?? [];
  const roads = useRoads();
  const names = useMemo(
    () => [...new Set(roads?.features.flatMap(({ properties }) => properties.name ?? []))].slice(0, MOST_SUGGESTIONS),
    [roads],
  );
  const compare = useMutation({
    mutationFn: () => reply(api.POST("/whatif", { body: assumptionsOf(answers) })),
    onSettled: (comparison) => useComparison.setState({ comparison }),
  });

  const ask = (name: keyof Answers, label: string, input: ComponentProps<"input">) => (
    <Labelled label={label}>
      <input
        {...input}
        autoComplete="off"
        value={answers[name]}
        onChange={({ target }) => useComparison.setState({ answers: { ...answers, [name]: target.value } })}
      />
    </Labelled>
  );
  const number = { type: "number", step: "any", min: 0 };

  return (
    <div className="scroll">
      <Form className="stack padded" aria-label="Assumptions" onSubmit={() => compare.mutate()}>
        <div className="fields">
          {ask("close", "If this closes", { list: "places", placeholder: "a road" })}
          {ask("from", "for a move from", {
            list: "places",
            placeholder: "as asked",
            required: Boolean(answers.to),
          })}
          {ask("to", "to", { list: "places", required: Boolean(answers.from) })}
        </div>
        <div className="fields">
          {ask("rise", "If use rises by (%)", { ...number, min: -99, placeholder: "0" })}
          {ask("due", "Resupply due in (h)", number)}
          {ask("late", "but is late by (h)", { ...number, placeholder: "0" })}
          {ask("unit", "for the unit", { list: "units", placeholder: "any" })}
          {ask("item", "and the item", { placeholder: "any" })}
        </div>
        <div className="row">
          <Button look="primary" type="submit" disabled={compare.isPending}>
            Compare
          </Button>
          <Button onClick={() => useComparison.setState({ answers: NOTHING_ASSUMED, comparison: undefined })}>
            Clear
          </Button>
          <span className="small muted">Nothing here is stored.</span>
        </div>
        <Failure error={compare.error} />
        <Suggestions id="places" names={names} />
        <Suggestions id="units" names={units.map(({ name }) => name)} />
      </Form>
      {comparison && <Outcomes comparison={comparison} />}
    </div>
  );
}
