import type { Schemas } from "../api/client";
import { useNow } from "../time/clock";
import { HOUR, useTimes } from "../time/format";
import { amount } from "./colours";

/** How far ahead a chart reaches, so that a distant run-out does not squeeze the reports into its margin. */
const FURTHEST = 96 * HOUR;

/** The reported levels, then the forecast inside its 80% interval. Positions are percentages of the plot. */
export function BurndownChart({ burndown: { forecast, levels } }: { burndown: Schemas["Burndown"] }) {
  const now = useNow();
  const times = useTimes();
  const [first, last] = [levels[0], levels.at(-1)];
  if (!first || !last) return null;
  const [start, asOf] = [Date.parse(first.at), Date.parse(last.at)];
  const end = Math.max(now + HOUR, asOf + HOUR, Math.min(asOf + (forecast.high ?? 0) * HOUR, now + FURTHEST));
  const top = Math.max(...levels.map((level) => level.on_hand)) || 1;
  const x = (time: number) => (100 * (time - start)) / (end - start);
  const y = (quantity: number) => 100 - (100 * quantity) / top;

  // A delivery is a step up, not a slope.
  const history = levels.flatMap(({ at, on_hand, received }) =>
    [Math.max(0, on_hand - received), on_hand].map((level) => `${x(Date.parse(at))},${y(level)}`),
  );
  const origin = `${x(asOf)},${y(last.on_hand)}`;
  const emptyAfter = (hours: number) => `${x(asOf + hours * HOUR)},100`;
  const { hours_left, low, high } = forecast;

  return (
    <div className="chart">
      <div className="axis">
        <span>{amount(top, forecast.uom)}</span>
      </div>
      <svg className="plot" role="img" aria-label="The amount on hand over time">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          {low !== null && high !== null && (
            <polygon className="interval" points={`${origin} ${emptyAfter(low)} ${emptyAfter(high)}`} />
          )}
          {hours_left !== null && <polyline className="projection" points={`${origin} ${emptyAfter(hours_left)}`} />}
          <polyline className="levels" points={history.join(" ")} />
        </svg>
        <line className="now" x1={`${x(now)}%`} x2={`${x(now)}%`} y1="0" y2="100%" />
        <text x={`${x(now)}%`} y="9" dx={x(now) > 80 ? -24 : 4}>
          now
        </text>
        {levels.map(({ at, on_hand, estimated }) => (
          <circle
            key={`${at} ${on_hand}`}
            cx={`${x(Date.parse(at))}%`}
            cy={`${y(on_hand)}%`}
            r="2.5"
            data-estimated={estimated}
          >
            <title>{`${times.zoned(at)}: ${estimated ? "about " : ""}${amount(on_hand, forecast.uom)}`}</title>
          </circle>
        ))}
      </svg>
      <div className="axis">
        <span>{times.brief(start)}</span>
        <span>{times.brief(end)}</span>
      </div>
    </div>
  );
}
