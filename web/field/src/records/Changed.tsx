import type { FieldRecord } from "../api/client";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useShortcut } from "../ui/useShortcut";
import type { RecordDetail } from "./queries";

interface Props {
  latest: FieldRecord;
  seen: FieldRecord;
  detail?: RecordDetail;
  onShow: () => void;
}

/** Stands between a person and a decision on a card that is out of date. */
export function Changed({ latest, seen, detail, onShow }: Props) {
  useShortcut("u", onShow);
  const news = detail?.history.slice(seen.version, latest.version).map(({ by, summary }) => `${summary} (${by})`);
  return (
    <div className="changed">
      <Notice
        tone="accent"
        role="alert"
        actions={
          <Button look="primary" shortcut="U" onClick={onShow}>
            Show the change
          </Button>
        }
      >
        <strong>This record has changed since you opened it.</strong> {news?.join("; ")}
      </Notice>
    </div>
  );
}
