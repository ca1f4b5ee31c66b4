import type { Details, Hour } from "./backend";
import { figure, levelOf } from "./scales";

const [LEFT, STEP, TOP, BASE] = [24, 6, 14, 94];
const POOR = 60;

/** Times are the place's own, so they are cut from the text and never pass through the browser's zone. */
const clock = (time: string) => time.slice(11, 16);

export function Chart({ hours, best }: { hours: Hour[]; best: Details["best_window"] }) {
  const known = hours.flatMap((hour) => hour.european_aqi ?? []);
  if (known.length === 0) return null;
  const peak = Math.max(...known);
  const ceiling = Math.max(100, Math.ceil(peak / 20) * 20);
  const x = (at: number) => LEFT + at * STEP;
  const y = (index: number) => BASE - ((BASE - TOP) * index) / ceiling;
  const bestAt = hours.findIndex((hour) => hour.time === best?.start);
  const title = `European AQI, next ${hours.length} hours`;
  return (
    <figure>
      <figcaption>
        {title}
        {best && bestAt >= 0 && <span>{`Best ${clock(best.start)}–${clock(best.end)}`}</span>}
      </figcaption>
      <svg viewBox="0 0 316 110" role="img" aria-label={`${title}: ${figure(Math.min(...known))} to ${figure(peak)}`}>
        {bestAt >= 0 && <rect className="best" x={x(bestAt) - 1} y={4} width={2 * STEP + 1} height={BASE - 4} rx={2} />}
        {[0, POOR, ceiling].map((index) => (
          <g key={index}>
            <line x1={LEFT} x2={x(hours.length)} y1={y(index)} y2={y(index)} />
            <text x={LEFT - 4} y={y(index) + 3} textAnchor="end">
              {index}
            </text>
          </g>
        ))}
        {hours.map(({ time, european_aqi: index, temp_c }, at) => (
          <g key={time}>
            <title>{`${clock(time)}: index ${figure(index)}, ${figure(temp_c, " °C")}`}</title>
            {index !== null && (
              <rect
                className={`bar ${levelOf(index)}`}
                x={x(at)}
                y={y(index)}
                width={STEP - 1}
                height={BASE - y(index)}
              />
            )}
            {["00:00", "12:00"].includes(clock(time).replace(/:.*/, ":00")) && at < 46 && (
              <text x={x(at) + STEP / 2} y={BASE + 12} textAnchor="middle">
                {clock(time)}
              </text>
            )}
          </g>
        ))}
      </svg>
    </figure>
  );
}
