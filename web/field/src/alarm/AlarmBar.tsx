import { BellRing, VolumeX } from "lucide-react";
import { useEffect } from "react";
import { usePicture } from "../picture/store";
import { open } from "../shell/navigation";
import { Button } from "../ui/Button";
import { useShortcut } from "../ui/useShortcut";
import { acknowledge, useAlarms } from "./useAlarms";
import { useSiren } from "./useSiren";
import "./alarm.css";

export function AlarmBar() {
  const alarms = useAlarms();
  const waiting = usePicture((store) => store.live.counts.pending);
  const [first] = alarms;
  const audible = useSiren(Boolean(first));
  useShortcut("a", () => acknowledge(alarms), Boolean(first));
  useEffect(() => {
    document.title = [waiting > 0 && `(${waiting})`, first && `${first.text} ·`, "Beacon"].filter(Boolean).join(" ");
  });
  if (!first) return null;
  return (
    <div className="alarm" data-tone="danger" role="alert" aria-label="Alarm">
      <BellRing />
      <button
        type="button"
        className="clip"
        title={alarms.map(({ text }) => text).join("\n")}
        onClick={() => open(first.subject)}
      >
        {first.text}
      </button>
      {alarms.length > 1 && <span className="more">+{alarms.length - 1}</span>}
      {!audible && (
        <span className="row silent" title="The browser keeps a page silent until you click it or press a key">
          <VolumeX />
          <span>click for sound</span>
        </span>
      )}
      <Button look="grave" shortcut="A" onClick={() => acknowledge(alarms)}>
        Acknowledge
      </Button>
    </div>
  );
}
