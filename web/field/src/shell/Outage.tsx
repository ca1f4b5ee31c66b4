import { usePicture } from "../picture/store";
import { Notice } from "../ui/Notice";
import { useHealth } from "./useHealth";

export function Outage() {
  const down = usePicture((store) => store.connection === "down");
  const database = useHealth()?.database;
  if (!down && database?.state !== "error") return null;
  return (
    <aside className="outage" aria-label="Outage">
      <Notice tone="danger" role="alert">
        <strong>{down ? "No connection to the node." : `The database is failing: ${database?.detail}.`}</strong> What
        you see may be out of date. Reports that you write are kept here, and sent when it is back.
      </Notice>
    </aside>
  );
}
