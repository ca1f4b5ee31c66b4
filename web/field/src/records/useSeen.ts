import { useIsMutating } from "@tanstack/react-query";
import { useState } from "react";
import type { FieldRecord, Fields } from "../api/client";
import { latestValues } from "./describe";
import { useLastAction } from "./queries";

/** Holds a record still at the version that a person has seen, until they ask for what has come since. */
export function useSeen(latest: FieldRecord) {
  const [seen, setSeen] = useState<{ record: FieldRecord; before?: Fields }>({ record: latest });
  const own = useLastAction(({ result }) => (result?.event_uuid === latest.event_uuid ? result : undefined));
  const acting = useIsMutating({ mutationKey: ["record", latest.event_uuid] }) > 0;
  if (own && own.version > seen.record.version) setSeen({ record: own });

  const record = latest.version === seen.record.version ? latest : seen.record;
  return {
    record,
    /** The values before the last change by someone else. */
    before: seen.before,
    behind: latest.version !== record.version && !acting,
    catchUp: () => setSeen({ record: latest, before: latestValues(record).fields }),
  };
}
