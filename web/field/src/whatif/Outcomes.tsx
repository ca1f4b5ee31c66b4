import type { Schemas } from "../api/client";
import { RouteSummary } from "../routes/Recommendation";
import { lookOf, supplyName } from "../supply/colours";
import { hours } from "../time/format";
import { Badge } from "../ui/Badge";
import { Notice } from "../ui/Notice";

type Projection = Schemas["Projection"];

/** Before and after, side by side: every route, and each supply that the assumptions change. */
export function Outcomes({ comparison: { before, after, warnings } }: { comparison: Schemas["Comparison"] }) {
  const supplies = before.forecasts.flatMap((was, index) => {
    const is = after.forecasts[index];
    return is && (is.hours_from_now !== was.hours_from_now || is.hours_without) ? [{ was, is }] : [];
  });
  const nothing = supplies.length + before.routes.length === 0;
  return (
    <section aria-label="Outcome">
      {(nothing || warnings.length > 0) && (
        <div className="stack section-body">
          {warnings.map((warning) => (
            <Notice key={warning} tone="warn">
              {warning}
            </Notice>
          ))}
          {nothing && <Notice>No forecast changes, and there is no route to compare: name a move's two ends.</Notice>}
        </div>
      )}
      {!nothing && (
        <table className="table">
          <thead>
            <tr>
              <th>What</th>
              <th>As things are{before.routes.length > 0 && " (solid)"}</th>
              <th>As assumed{before.routes.length > 0 && " (dashed)"}</th>
            </tr>
          </thead>
          <tbody>
            {before.routes.map((move, index) => (
              <tr key={move.event_uuid ?? move.start}>
                <th scope="row">
                  {move.start} to {move.end}
                </th>
                <Way move={move} />
                <Way move={after.routes[index]} />
              </tr>
            ))}
            {supplies.map(({ was, is }) => (
              <tr key={was.key}>
                <th scope="row">
                  {was.unit}, {supplyName(was)}
                </th>
                <Stock projection={was} />
                <Stock projection={is} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

function Way({ move }: { move?: Schemas["Plan"] }) {
  const best = move?.routes[0];
  return (
    <td>
      {best ? (
        <RouteSummary route={best} />
      ) : (
        <p className="toned sentence" data-tone="danger">
          {move?.reason}
        </p>
      )}
    </td>
  );
}

function Stock({ projection: { colour, hours_from_now, hours_without } }: { projection: Projection }) {
  return (
    <td>
      <Badge {...lookOf(colour)}>{hours_from_now === null ? "No forecast" : `${hours(hours_from_now)} left`}</Badge>
      {hours_without ? ` dry ${hours(hours_without)} before the resupply` : null}
    </td>
  );
}
