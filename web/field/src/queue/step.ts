import { usePicture } from "../picture/store";
import { openRecord, selectedUuid, useNavigation } from "../shell/navigation";

/** Open the decision after or before the one on the desk; from anything else, the most urgent. */
export function step(by: 1 | -1): void {
  const { pending } = usePicture.getState().live;
  const selected = selectedUuid(useNavigation.getState());
  const index = pending.findIndex((record) => record.event_uuid === selected);
  const next = pending[index < 0 ? 0 : index + by];
  if (next) openRecord(next.event_uuid);
}
