import { Ellipsis, Mic, Square } from "lucide-react";
import { Button } from "../ui/Button";
import type { useVoice } from "./useVoice";

export function PushToTalk({ voice }: { voice: ReturnType<typeof useVoice> }) {
  return (
    <Button
      look={voice.recording ? "grave" : "plain"}
      icon={voice.recording ? Square : voice.busy ? Ellipsis : Mic}
      label="Push to talk"
      aria-pressed={voice.recording}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        voice.toggle();
      }}
      onPointerUp={voice.release}
      onPointerCancel={voice.release}
      onContextMenu={(event) => event.preventDefault()}
      // A click with no pointer behind it came from the keyboard.
      onClick={(event) => event.detail === 0 && voice.toggle()}
    />
  );
}
