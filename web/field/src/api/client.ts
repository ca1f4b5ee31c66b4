import createClient from "openapi-fetch";
import type { Readable } from "openapi-typescript-helpers";
import type { components, paths } from "./schema";

/** The API's models as the client hands them out, with tuples widened to arrays. */
export type Schemas = { [Name in keyof components["schemas"]]: Readable<components["schemas"][Name]> };
export type FieldRecord = Schemas["Record"];
export type Kind = FieldRecord["kind"];
export type Fields = FieldRecord["fields"];
/** A start and an end in a message, in code points. */
export type Span = number[];

export const api = createClient<paths>();

/** The node answered, and said no. Any other failure means that it was not reached. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

interface Outcome<T> {
  data?: T;
  error?: unknown;
  response: Response;
}

/** The body of a reply, or an error whose message is fit to show. */
export async function reply<T>(request: Promise<Outcome<T>>): Promise<T> {
  const { data, error, response } = await request.catch((cause) => {
    throw new Error("The node cannot be reached. Try again when the connection is back.", { cause });
  });
  if (response.ok) return data as T;
  const detail = (error as Partial<Schemas["Problem"]> | undefined)?.detail;
  throw new Refused(response.status, detail ?? `The node answered ${response.status}.`);
}

/** Request options for a multipart body. The schema calls a file a string, so this is where one passes as the other. */
export function multipart<Rest extends object>(file: File, rest?: Rest) {
  const form = new FormData();
  form.set("file", file);
  for (const [name, value] of Object.entries(rest ?? {})) {
    if (value != null && value !== "") form.set(name, String(value));
  }
  return { body: { ...rest, file: file.name } as Rest & { file: string }, bodySerializer: () => form };
}
