import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, reply } from "../api/client";
import { showView } from "../shell/navigation";
import { nodeNow } from "../time/clock";
import { HOUR, MINUTE, useTimes } from "../time/format";
import { Button } from "../ui/Button";
import { focusOnMount } from "../ui/focus";
import { useSettled } from "../ui/useSettled";
import { LIMIT } from "./changes";
import { usePicture } from "./store";

const SPANS = { "1 h": HOUR, "12 h": 12 * HOUR, "2 d": 48 * HOUR, "14 d": 336 * HOUR };

export function startReplay(): void {
  usePicture.setState(({ live }) => ({ replay: { at: nodeNow(), picture: live } }));
  showView("picture");
}

function endReplay(): void {
  usePicture.setState({ replay: null });
}

/** Slides the map and the board back to what this node knew at an earlier time. */
export function ReplayBar() {
  const times = useTimes();
  const [end] = useState(nodeNow);
  const [span, setSpan] = useState(SPANS["12 h"]);
  const [minutesBack, setMinutesBack] = useState(0);
  const wanted = end - Math.min(minutesBack * MINUTE, span);
  const at = useSettled(wanted, 50);
  const { data: replay, error } = useQuery({
    queryKey: ["replay", at],
    queryFn: async ({ signal }) => {
      const query = { at: new Date(at).toISOString(), limit: LIMIT };
      return { at, picture: await reply(api.GET("/state", { params: { query }, signal })) };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  useEffect(() => {
    if (replay) usePicture.setState({ replay });
  }, [replay]);

  return (
    <div className="row replay" data-tone="warn">
      <strong className="toned" title={error?.message}>
        {error ? "Cannot replay" : `As of ${times.zoned(wanted)}`}
      </strong>
      <input
        ref={focusOnMount}
        type="range"
        aria-label="Time to replay"
        aria-valuetext={times.dated(wanted)}
        min={-span / MINUTE}
        max={0}
        value={-minutesBack}
        onChange={(event) => setMinutesBack(-event.target.valueAsNumber)}
      />
      <select
        className="fit"
        aria-label="How far back"
        value={span}
        onChange={(event) => setSpan(Number(event.target.value))}
      >
        {Object.entries(SPANS).map(([name, length]) => (
          <option key={name} value={length}>
            {name}
          </option>
        ))}
      </select>
      <Button look="primary" onClick={endReplay}>
        Back to live
      </Button>
    </div>
  );
}
