import { create } from "zustand";
import type { Kind } from "../api/client";

export type View = "picture" | "medevac" | "supply" | "log" | "whatif" | "library" | "system";
type SystemPart = "agent" | "mesh" | "links" | "roster" | "limits";

/** What lies on the desk, between the queue and the views. */
export type Subject =
  { type: "record"; uuid: string } | { type: "message"; uuid: string } | { type: "blank"; kind: Kind };

interface Navigation {
  subject: Subject | null;
  /** Whether the desk shows the report being typed, over its subject. */
  drafting: boolean;
  view: View;
  systemPart: SystemPart;
  /** The one pane that a phone shows, and the one behind the desk. */
  pane: "queue" | "desk" | "view";
  behind: "queue" | "view";
  /** Whether the view has the desk's room too. */
  wide: boolean;
}

export const useNavigation = create<Navigation>(() => ({
  subject: null,
  drafting: false,
  view: "picture",
  systemPart: "agent",
  pane: "queue",
  behind: "queue",
  wide: false,
}));

export function open(subject: Subject): void {
  useNavigation.setState({ subject, drafting: false, pane: "desk", wide: false });
}

export function openRecord(uuid: string): void {
  open({ type: "record", uuid });
}

export function closeDesk(): void {
  useNavigation.setState(({ behind }) => ({ subject: null, pane: behind }));
}

export function showQueue(): void {
  useNavigation.setState({ pane: "queue", behind: "queue" });
}

export function showView(view: View): void {
  useNavigation.setState({ view, pane: "view", behind: "view" });
}

export function showSystem(systemPart: SystemPart): void {
  useNavigation.setState({ systemPart });
  showView("system");
}

export function selectedUuid({ subject }: Navigation): string | undefined {
  return subject && subject.type !== "blank" ? subject.uuid : undefined;
}

export function useIsSelected(uuid: string): boolean {
  return useNavigation((navigation) => selectedUuid(navigation) === uuid);
}
