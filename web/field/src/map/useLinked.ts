import type { Feature } from "geojson";
import { useMemo } from "react";
import type { Schemas } from "../api/client";
import { useEntities, useTakPositions } from "../links/useLinks";
import { usePreferences } from "../shell/preferences";
import { useNow } from "../time/clock";
import { MINUTE } from "../time/format";
import { sidcOf } from "./cot";
import { FRIENDLY_UNIT, type Marker, POINT_OF_INTEREST, symbolOf } from "./symbols";

const ENTITY_SYMBOLS = { unit: FRIENDLY_UNIT, order: POINT_OF_INTEREST, base: "SFGPI-----H" };
/** Foundry is read every minute, so what is older comes from before an outage. */
const ENTITIES_LAST = 3 * MINUTE;

function positionMarker({ lat, lon, type, callsign, heard_at, stale_at }: Schemas["Position"], now: number): Marker {
  const stale = Date.parse(stale_at) <= now;
  return { point: [lat, lon], sidc: sidcOf(type), label: `${callsign} · TAK`, seen: heard_at, stale };
}

function entityMarkers({ entities, fetched_at: seen }: Schemas["Entities"], now: number): Marker[] {
  const stale = now - Date.parse(seen ?? "") > ENTITIES_LAST;
  return entities.flatMap(({ lat, lon, kind, name }) =>
    lat === null || lon === null
      ? []
      : [{ point: [lat, lon], sidc: ENTITY_SYMBOLS[kind], label: `${name} · Foundry`, seen, stale }],
  );
}

/** What TAK and Foundry show, as far as their layers are switched on. */
export function useLinked(): Feature[] {
  const now = useNow(10_000);
  const positions = useTakPositions();
  const layer = useEntities();
  const hidden = usePreferences((preferences) => preferences.hiddenLayers);
  return useMemo(
    () =>
      [
        ...(positions && !hidden.includes("tak") ? positions.map((position) => positionMarker(position, now)) : []),
        ...(layer && !hidden.includes("aip") ? entityMarkers(layer, now) : []),
      ].map((marker) => symbolOf(marker, now)),
    [positions, layer, hidden, now],
  );
}
