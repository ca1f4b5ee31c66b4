import { useQuery } from "@tanstack/react-query";
import { api, type Kind, reply } from "../api/client";
import { capitalised, words } from "../ui/words";

interface JsonSchema {
  type?: string;
  title?: string;
  description?: string;
  readOnly?: boolean;
  enum?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
}

export interface FieldSpec {
  name: string;
  title: string;
  hint?: string;
  control: "text" | "number" | "switch" | "choice" | "choices" | "names" | "computed";
  options: string[];
}

export type FormSpec = Record<string, FieldSpec>;

function alternatives(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf?.flatMap(alternatives) ?? [schema];
}

function controlOf(schema: JsonSchema): Pick<FieldSpec, "control" | "options"> {
  const types = alternatives(schema);
  const list = types.find(({ type }) => type === "array");
  const options = (list?.items ?? types[0])?.enum ?? [];
  if (schema.readOnly) return { control: "computed", options };
  if (list) return { control: options.length ? "choices" : "names", options };
  if (options.length) return { control: "choice", options };
  if (types.some(({ type }) => type === "boolean")) return { control: "switch", options };
  return { control: types.some(({ type }) => type === "integer" || type === "number") ? "number" : "text", options };
}

function specOf(form: JsonSchema): FormSpec {
  const fields = Object.entries(form.properties ?? {}).map(([name, schema]) => {
    // Pydantic's own titles are In Title Case; one that differs from the name was chosen.
    const chosen = schema.title?.toLowerCase() !== name.replaceAll("_", " ") || name.includes("us_");
    const title = chosen && schema.title ? schema.title : capitalised(words(name));
    return [name, { name, title, hint: schema.description, ...controlOf(schema) }];
  });
  return Object.fromEntries(fields);
}

export const formsQuery = {
  queryKey: ["forms"],
  queryFn: async () => {
    const forms = await reply(api.GET("/forms"));
    return Object.fromEntries(Object.entries(forms).map(([kind, form]) => [kind, specOf(form)]));
  },
  staleTime: Number.POSITIVE_INFINITY,
};

/** The fields of one kind of record, as the node defines them. */
export function useFormSpec(kind: Kind): FormSpec | undefined {
  return useQuery(formsQuery).data?.[kind];
}
