import type { Schemas } from "../api/client";
import { Citations } from "../records/RecordLink";
import { Age } from "../time/Age";
import { HOUR, hours, useTimes } from "../time/format";
import { Badge } from "../ui/Badge";
import { Notice } from "../ui/Notice";
import { capitalised } from "../ui/words";
import { BurndownChart } from "./BurndownChart";
import { amount, lookOf, supplyName } from "./colours";

export function BurndownCard({ burndown }: { burndown: Schemas["Burndown"] }) {
  const times = useTimes();
  const { forecast } = burndown;
  const { on_hand, uom, rate_per_hour, as_of, low, high, runs_out_at, hours_from_now } = forecast;
  const look = lookOf(forecast.colour);
  const after = (count: number) => times.brief(Date.parse(as_of ?? "") + count * HOUR);
  const name = `${forecast.unit}, ${supplyName(forecast)}`;
  return (
    <figure className="burndown" data-tone={look.tone} aria-label={name}>
      <figcaption className="row">
        <strong className="grow clip" title={name}>
          {name}
        </strong>
        <Badge {...look}>
          {hours_from_now === null ? capitalised(forecast.colour ?? "no forecast") : `${hours(hours_from_now)} left`}
        </Badge>
      </figcaption>
      <BurndownChart burndown={burndown} />
      {runs_out_at && (
        <p>
          Runs out <strong>{times.zoned(runs_out_at)}</strong>
          {low !== null && high !== null && low < high && (
            <span className="muted" title="Four times in five, it runs out between these times">
              <br />
              80% interval: {after(low)} to {after(high)}
            </span>
          )}
        </p>
      )}
      {forecast.reason && <p className="sentence">{forecast.reason}</p>}
      <p className="muted">
        {on_hand !== null && `${forecast.estimated ? "About " : ""}${amount(on_hand, uom)}, `}
        {rate_per_hour !== null && `using ${amount(rate_per_hour, uom)} an hour, `}
        reported <Age of={forecast.last_report_at} /> <Citations uuids={forecast.sources} />
      </p>
      {forecast.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </figure>
  );
}
