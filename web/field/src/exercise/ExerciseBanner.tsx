import { FlaskConical, Pause, Play, RotateCcw, SkipForward, Square } from "lucide-react";
import { useState } from "react";
import { ForOperators } from "../access/ForOperators";
import { closeDesk } from "../shell/navigation";
import { Button } from "../ui/Button";
import { useExercise } from "./useExercise";
import "./exercise.css";

const SPEEDS = [1, 5, 10, 30, 60, 300];

/** Stands for as long as the data is fictional, and steers the scripted exercise. */
export function ExerciseBanner() {
  const exercise = useExercise();
  const { status, error } = exercise;
  return (
    <aside className="exercise" data-tone="warn" aria-label="Exercise">
      <FlaskConical />
      <strong className="toned">Exercise: fictional data</strong>
      <p className="grow clip story" title={error?.message ?? status?.situation ?? undefined}>
        {error ? (
          <span role="alert">{error.message}</span>
        ) : (
          status?.title && (
            <>
              {status.title}. <span className="muted">{status.situation}</span>
            </>
          )
        )}
      </p>
      <ForOperators>
        <Controls {...exercise} />
      </ForOperators>
    </aside>
  );
}

function Controls({ status, play, pause, stop, skip, reset }: ReturnType<typeof useExercise>) {
  const [resetting, setResetting] = useState(false);
  if (!status || status.state === "unavailable") return null;
  if (resetting) {
    const startAgain = () => {
      closeDesk();
      reset();
      setResetting(false);
    };
    return (
      <div className="row controls-of-exercise">
        <Button look="grave" onClick={startAgain}>
          Erase and restart
        </Button>
        <Button onClick={() => setResetting(false)}>Keep</Button>
      </div>
    );
  }
  const { state, speed, elapsed_hours, total_hours } = status;
  const finished = state === "finished";
  return (
    <div className="row controls-of-exercise">
      <span className="row spare">
        <span className="muted sentence">
          {state}, hour {Math.floor(elapsed_hours)} of {total_hours}
        </span>
        <progress aria-label="Progress of the exercise" value={elapsed_hours} max={total_hours} />
      </span>
      {state === "playing" ? (
        <Button look="quiet" icon={Pause} label="Pause" onClick={pause} />
      ) : (
        <Button look="quiet" icon={Play} label="Play" disabled={finished} onClick={() => play()} />
      )}
      <Button look="quiet" icon={SkipForward} label="Next message now" disabled={finished} onClick={skip} />
      <span className="spare">
        <Button look="quiet" icon={Square} label="Stop the script, and keep real time" onClick={stop} />
      </span>
      <select className="fit bare" aria-label="Speed" value={speed} onChange={(e) => play(Number(e.target.value))}>
        {[...new Set([...SPEEDS, speed])]
          .sort((a, b) => a - b)
          .map((option) => (
            <option key={option} value={option}>
              {option}×
            </option>
          ))}
      </select>
      {status.can_reset && (
        <Button look="quiet" icon={RotateCcw} label="Start again" onClick={() => setResetting(true)} />
      )}
    </div>
  );
}
