import { Info } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";

const KEY = {
  friend: "Friendly unit",
  hostile: "Hostile activity",
  unknown: "Seen, and not identified",
  confirmed: "Confirmed route",
  proposed: "Proposed route",
  blocked: "Blocked road",
  hazard: "Ground that routes avoid",
  stale: "Faded: out of date",
};

export function Legend() {
  const [shown, setShown] = useState(false);
  return (
    <>
      <Button icon={Info} label="Key" aria-expanded={shown} onClick={() => setShown(!shown)} />
      {shown && (
        <ul className="legend">
          {Object.entries(KEY).map(([look, meaning]) => (
            <li key={look} className="row">
              <i data-look={look} />
              {meaning}
            </li>
          ))}
          <li className="muted">A question mark: not confirmed</li>
        </ul>
      )}
    </>
  );
}
