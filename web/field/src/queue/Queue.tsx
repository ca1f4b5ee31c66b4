import { ListChecks } from "lucide-react";
import { usePicture } from "../picture/store";
import { selectedUuid, useNavigation } from "../shell/navigation";
import { Empty } from "../ui/Empty";
import { Section } from "../ui/Section";
import { useShortcut } from "../ui/useShortcut";
import { VirtualList } from "../ui/VirtualList";
import { QueueRow } from "./QueueRow";
import { step } from "./step";
import "./queue.css";

/** What awaits a decision, most urgent first. */
export function Queue() {
  const pending = usePicture((store) => store.live.pending);
  const total = usePicture((store) => store.live.counts.pending);
  const loaded = usePicture((store) => store.loaded);
  const selected = useNavigation(selectedUuid);
  useShortcut("j", () => step(1));
  useShortcut("k", () => step(-1));
  return (
    <Section
      title="Decisions"
      count={total}
      className="queue"
      tools={
        <span className="row keys" title="J opens the next, K the one before" aria-hidden="true">
          <kbd>J</kbd>
          <kbd>K</kbd>
        </span>
      }
    >
      {pending.length > 0 && (
        <VirtualList items={pending} keyOf={(record) => record.event_uuid} rowHeight={92} selected={selected}>
          {(record) => <QueueRow record={record} />}
        </VirtualList>
      )}
      {loaded && total === 0 && (
        <Empty icon={ListChecks} title="Nothing to decide">
          Requests for evacuation, fire and routes wait here until a person confirms them.
        </Empty>
      )}
      {total > pending.length && (
        <p className="item small muted">These are the most urgent. The rest follow as you decide.</p>
      )}
    </Section>
  );
}
