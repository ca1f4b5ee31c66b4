import { usePicture } from "../picture/store";
import { Button } from "../ui/Button";
import { step } from "./step";

/** The desk never moves on by itself, so that a key pressed twice cannot decide two requests. */
export function NextButton() {
  const waiting = usePicture((store) => store.live.pending.length > 0);
  return (
    waiting && (
      <Button look="primary" shortcut="J" onClick={() => step(1)}>
        Next decision
      </Button>
    )
  );
}
