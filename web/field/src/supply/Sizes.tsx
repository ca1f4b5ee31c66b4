import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ForOperators } from "../access/ForOperators";
import { api, reply, type Schemas } from "../api/client";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Labelled } from "../ui/Labelled";
import { Failure } from "../ui/Notice";
import { Section } from "../ui/Section";
import { amount } from "./colours";

const PACKS = ["cases", "boxes", "pallets"];
const MEASURES = ["gal", "l", "kg", "lb", "rounds", "each", ...PACKS];
const meta = { topics: ["packs", "capacities"] };

/** What lets forecasts turn cases, and percentages, into amounts. */
export function Sizes() {
  const sizes = useQuery({ queryKey: ["sizes"], queryFn: () => reply(api.GET("/supply/sizes")), meta }).data;
  return (
    <>
      <SizeList<Schemas["PackSize"]>
        title="Pack sizes"
        sizes={sizes?.packs ?? []}
        said={({ item, pack, quantity, uom }) => `${item} in ${pack}: ${amount(quantity, uom)} in one`}
        put={(body) => reply(api.PUT("/supply/packs", { body }))}
        remove={({ item, pack }) => reply(api.DELETE("/supply/packs", { params: { query: { item, pack } } }))}
      >
        <Choice name="pack" label="Comes in" options={PACKS} />
      </SizeList>
      <SizeList<Schemas["Capacity"]>
        title="Capacities"
        sizes={sizes?.capacities ?? []}
        said={({ unit, item, quantity, uom }) => `${unit}, ${item}: ${amount(quantity, uom)} at 100%`}
        put={(body) => reply(api.PUT("/supply/capacities", { body }))}
        remove={({ unit, item }) => reply(api.DELETE("/supply/capacities", { params: { query: { unit, item } } }))}
      >
        <Labelled label="Of the unit">
          <input name="unit" required />
        </Labelled>
      </SizeList>
    </>
  );
}

interface Props<Size> {
  title: string;
  sizes: Size[];
  said: (size: Size) => string;
  put: (size: Size) => Promise<unknown>;
  remove: (size: Size) => Promise<unknown>;
  /** The control for the one field in which the kinds of size differ. */
  children: ReactNode;
}

function SizeList<Size>({ title, sizes, said, put, remove, children }: Props<Size>) {
  const change = useMutation({ mutationFn: (request: () => Promise<unknown>) => request(), meta });
  return (
    <Section title={title}>
      <ForOperators>
        <Form
          className="stack section-body"
          onSubmit={(form) => {
            const typed = Object.fromEntries(new FormData(form));
            const size = { ...typed, quantity: Number(typed.quantity) } as Size;
            change.mutate(() => put(size), { onSuccess: () => form.reset() });
          }}
        >
          <div className="fields">
            <Labelled label="Item">
              <input name="item" required />
            </Labelled>
            {children}
            <Labelled label="Holds">
              <input name="quantity" type="number" step="any" required />
            </Labelled>
            <Choice name="uom" label="Counted in" options={MEASURES} />
            <Button type="submit">Add</Button>
          </div>
          <Failure error={change.error} />
        </Form>
      </ForOperators>
      <ul>
        {sizes.length === 0 && <li className="item small muted">None is set.</li>}
        {sizes.map((size) => (
          <li key={said(size)} className="item">
            <div className="row">
              <p className="grow">{said(size)}</p>
              <ForOperators>
                <Button
                  look="quiet"
                  icon={Trash2}
                  label={`Remove ${said(size)}`}
                  onClick={() => change.mutate(() => remove(size))}
                />
              </ForOperators>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Choice({ name, label, options }: { name: string; label: string; options: string[] }) {
  return (
    <Labelled label={label}>
      <select name={name}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </Labelled>
  );
}
