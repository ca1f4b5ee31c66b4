import type { components } from "./schema";

type Schemas = components["schemas"];
export type Reply = Schemas["ChatReply"];
export type Report = Schemas["Report"];
export type Details = Schemas["Details"];
export type Hour = Schemas["Hour"];
export type Level = Report["aqi_level"];
export type Personality = Schemas["Personality"];
export type Nudging = Required<Schemas["Nudging"]>;
export type Settings = Required<Schemas["Shown"]> & { preferences: Nudging };

const PATIENCE_MS = 120_000;

/** The backend said no, or with status 0 was not reached. The message is fit to show. */
export class Failure extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Any server that keeps the contract. Only `run` and `health` are sure to be there. */
export class Backend {
  /** An empty address is the server that the page came from. */
  constructor(readonly address: string) {}

  health = () => this.call<Schemas["Health"]>("health");
  settings = () => this.call<Settings>("settings");
  personalities = () => this.call<Personality[]>("personalities");
  geocode = (city: string) => this.call<Schemas["Located"]>("geocode", { city });
  nudge = () => this.call<Report | Schemas["Skipped"]>("nudge", {});
  save = (change: Schemas["Change"]) => this.call<unknown>("settings", change);
  tryModel = (trial: Schemas["ModelTrial"]) =>
    this.call<Schemas["ModelWorks"] | Schemas["ModelFails"]>("test-llm", trial);

  /** A backend with no chat is asked for the message as a city. */
  async chat(message: string): Promise<Reply> {
    try {
      return await this.call<Reply>("chat", { message });
    } catch (error) {
      if (!(error instanceof Failure && [404, 405].includes(error.status))) throw error;
      return asReply(await this.call<Report>("run", { city: message }));
    }
  }

  private async call<T>(route: string, body?: object): Promise<T> {
    const post = body && {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const request = fetch(`${this.address}/api/${route}`, { ...post, signal: AbortSignal.timeout(PATIENCE_MS) });
    const response = await request.catch(() => {
      throw new Failure(0, "The backend cannot be reached. Check the connection, or its address in Settings.");
    });
    const reply = await response.json().catch(() => undefined);
    if (response.ok && reply) return reply;
    const detail = typeof reply?.detail === "string" && reply.detail;
    throw new Failure(response.status, detail || `The backend answered ${response.status}, and not by the contract.`);
  }
}

export function asReply({ meme, kind, ...rest }: Report): Reply {
  return { ...rest, message: meme, kind: kind ?? "chat" };
}
