import { RefreshCw } from "lucide-react";
import type { Fields, Schemas } from "../api/client";
import { Citations } from "../records/RecordLink";
import { duration, MINUTE } from "../time/format";
import { Button } from "../ui/Button";
import { rounded } from "../ui/words";
import { planOf } from "./roads";

export function RouteSummary({ route }: { route: Schemas["Route"] }) {
  return (
    <>
      <strong>
        {rounded(route.km)} km, {duration(Math.round(route.minutes) * MINUTE)}
      </strong>{" "}
      by {route.roads.join(", ") || "unnamed roads"}
    </>
  );
}

/** The routes worked out for a request, and what they keep clear of. With none, the card's warnings say why. */
export function Recommendation({ fields, onReplan }: { fields: Fields; onReplan?: () => void }) {
  const plan = planOf(fields);
  if (!plan) return null;
  return (
    <>
      {plan.routes.map((route, index) => (
        <div key={`${route.roads} ${route.km}`}>
          <h3 className="eyebrow">{index === 0 ? "Recommended" : "Alternative"}</h3>
          <p>
            <RouteSummary route={route} />
          </p>
        </div>
      ))}
      {plan.avoided.length > 0 && (
        <div>
          <h3 className="eyebrow">Avoided</h3>
          <ul className="small">
            {plan.avoided.map(({ what, why, sources }) => (
              <li key={`${what} ${why}`} className="sentence">
                {what} <span className="muted">({why})</span> <Citations uuids={sources} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {onReplan && (
        <div>
          <Button icon={RefreshCw} title="With the roads and hazards as they are now" onClick={onReplan}>
            Work it out again
          </Button>
        </div>
      )}
    </>
  );
}
