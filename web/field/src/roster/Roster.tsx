import { useMutation } from "@tanstack/react-query";
import { Pencil, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { ForOperators } from "../access/ForOperators";
import { api, reply } from "../api/client";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Form } from "../ui/Form";
import { Labelled } from "../ui/Labelled";
import { Failure } from "../ui/Notice";
import { Section } from "../ui/Section";
import { useRoster } from "./useRoster";

const BLANK = { name: "", aliases: "" };

export function Roster() {
  const { data: units, error } = useRoster();
  const [unit, setUnit] = useState(BLANK);
  const save = useMutation({
    mutationFn: () => {
      const aliases = unit.aliases.split(",").flatMap((alias) => alias.trim() || []);
      return reply(api.PUT("/roster", { body: { name: unit.name, aliases } }));
    },
    onSuccess: () => setUnit(BLANK),
    meta: { topics: ["roster"] },
  });
  const remove = useMutation({
    mutationFn: (name: string) => reply(api.DELETE("/roster/{name}", { params: { path: { name } } })),
    meta: { topics: ["roster"] },
  });
  return (
    <Section title="Roster" count={units?.length}>
      <ForOperators>
        <Form className="stack section-body" onSubmit={() => save.mutate()}>
          <div className="fields">
            <Labelled label="Unit">
              <input required value={unit.name} onChange={({ target }) => setUnit({ ...unit, name: target.value })} />
            </Labelled>
            <Labelled label="Other names, between commas">
              <input value={unit.aliases} onChange={({ target }) => setUnit({ ...unit, aliases: target.value })} />
            </Labelled>
            <Button look="primary" type="submit" disabled={save.isPending}>
              Save
            </Button>
          </div>
          <Failure error={save.error ?? remove.error} />
        </Form>
      </ForOperators>
      <Failure error={error} />
      <ul>
        {units?.map(({ name, aliases = [] }) => (
          <li key={name} className="item">
            <div className="row">
              <p className="grow">
                <strong>{name}</strong> <span className="muted">{aliases.join(", ")}</span>
              </p>
              <ForOperators>
                <Button
                  look="quiet"
                  icon={Pencil}
                  label={`Edit ${name}`}
                  onClick={() => setUnit({ name, aliases: aliases.join(", ") })}
                />
                <Button look="quiet" icon={Trash2} label={`Remove ${name}`} onClick={() => remove.mutate(name)} />
              </ForOperators>
            </div>
          </li>
        ))}
      </ul>
      {units?.length === 0 && (
        <Empty icon={Users} title="No units yet">
          Add each unit with its call signs, and reports under any of its names count as one unit's.
        </Empty>
      )}
    </Section>
  );
}
