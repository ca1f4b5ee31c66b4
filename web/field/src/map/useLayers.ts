import { useQuery } from "@tanstack/react-query";
import type { Feature } from "geojson";
import { useDeferredValue, useMemo } from "react";
import type { FieldRecord, Schemas } from "../api/client";
import { usePicture, useShown } from "../picture/store";
import { recordQuery } from "../records/queries";
import { useUnitName } from "../roster/useRoster";
import { planOf, useHazards, useRoads } from "../routes/roads";
import { useNavigation } from "../shell/navigation";
import { useShownTime } from "../time/clock";
import { HOUR, MINUTE } from "../time/format";
import { useComparison } from "../whatif/comparison";
import { feature, pointAt } from "./geojson";
import { markersOf, symbolOf } from "./symbols";
import { useLinked } from "./useLinked";
import { useNodes } from "./useNodes";

export type Layers = ReturnType<typeof useLayers>;

const MAIN_ROADS = /^(motorway|trunk|primary|secondary)/;
const ROUTES_LAST = 12 * HOUR;
const NONE: Feature[] = [];

function lineOf(plan: Schemas["Plan"] | undefined, confirmed: boolean, uuid?: string): Feature[] {
  const best = plan?.routes[0];
  return best ? [feature(best.geometry, { confirmed, uuid })] : [];
}

function routesOf(record: FieldRecord): Feature[] {
  const uuid = record.event_uuid;
  return [
    ...lineOf(planOf(record.fields), record.status === "confirmed", uuid),
    ...lineOf(record.proposal ? planOf(record.proposal.fields) : undefined, false, uuid),
  ];
}

/** The record on the desk, which may be too old to be in the picture. */
function useSelectedRecord(): FieldRecord | undefined {
  const uuid = useNavigation(({ subject }) => (subject?.type === "record" ? subject.uuid : undefined));
  return useQuery({ ...recordQuery(uuid ?? ""), enabled: uuid !== undefined }).data;
}

/** All that the map draws, as GeoJSON. */
export function useLayers() {
  const now = useShownTime(10 * MINUTE);
  const replaying = usePicture((store) => store.replay !== null);
  // The lists come first: the map follows a commit when they have been drawn.
  const { events, medevacs, fires, reroutes, pending } = useDeferredValue(useShown((picture) => picture));
  const unitName = useUnitName();
  const nodes = useNodes();
  const linked = useLinked();
  const network = useRoads();
  const closures = useHazards();
  const selected = useSelectedRecord();
  const supposing = useNavigation(({ view }) => view === "whatif");
  const comparison = useComparison((store) => (supposing ? store.comparison : undefined));

  const own = useMemo(() => {
    const markers = markersOf([...events, ...medevacs, ...fires, ...pending], unitName);
    return [...(replaying ? [] : nodes), ...markers].map((marker) => symbolOf(marker, now));
  }, [events, medevacs, fires, pending, unitName, nodes, replaying, now]);
  const symbols = useMemo(() => (replaying || !linked.length ? own : [...linked, ...own]), [own, linked, replaying]);

  const routes = useMemo(() => {
    if (comparison) {
      const { before, after } = comparison;
      return [before, after].flatMap((outcome) => outcome.routes.flatMap((move) => lineOf(move, outcome === before)));
    }
    const recent = reroutes.filter((record) => now - Date.parse(record.reported_at) < ROUTES_LAST);
    return [...recent, ...pending.filter((record) => record.status === "pending")].flatMap(routesOf);
  }, [comparison, reroutes, pending, now]);

  const roads = useMemo(
    () =>
      network?.features.map(({ geometry, properties: { name, ref, highway } }) =>
        feature(geometry, { label: name ?? ref ?? "", main: MAIN_ROADS.test(highway ?? "") }),
      ),
    [network],
  );

  const hazards = useMemo(
    () =>
      closures?.features.flatMap(({ geometry, properties }) =>
        geometry ? [feature(geometry, { uuid: properties.event_uuid })] : [],
      ),
    [closures],
  );

  const selection = useMemo(() => {
    if (!selected) return NONE;
    return selected.point ? [feature(pointAt(selected.point))] : routesOf(selected);
  }, [selected]);

  const focus = comparison && routes.length > 0 ? routes : selection;
  // Closures are known only for the present, and would be wrong on an earlier picture.
  return { symbols, routes, roads, hazards: replaying ? NONE : hazards, selection, focus };
}
