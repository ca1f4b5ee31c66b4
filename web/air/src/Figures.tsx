import { Chart } from "./Chart";
import { age, figure, POLLUTANTS, words } from "./scales";
import type { Answer } from "./store";

const ENGINES = { template: "Written from a template", model: "Written by a model", fixed: "A fixed warning" };

/** The numbers behind a reply. Another backend gives no `details`, and gets what the contract has. */
export function Figures({ answer: { reply, fetched }, now }: { answer: Answer; now: number }) {
  const { weather, pollution, details, engine, engine_note } = reply;
  const rows = [
    ["European AQI", figure(pollution?.european_aqi), pollution?.european_aqi != null && reply.aqi_level],
    details && ["US AQI", figure(details.us_aqi), details.us_level],
    details?.driver && ["Main pollutant", POLLUTANTS[details.driver]],
    ["Temperature", figure(weather?.temp_c, " °C")],
    ["Humidity", figure(weather?.humidity_pct, "%")],
    ["Wind", figure(weather?.wind_kmh, " km/h")],
  ].filter((row) => Array.isArray(row));
  return (
    <>
      <dl>
        {rows.map(([name, value, level]) => (
          <div key={String(name)}>
            <dt>{name}</dt>
            <dd>
              {value} {level && <small>{words(level)}</small>}
            </dd>
          </div>
        ))}
      </dl>
      {details && <Chart hours={details.hours} best={details.best_window} />}
      <p className="faint">
        {[reply.city, reply.coords?.country].filter(Boolean).join(", ")}. Fetched {age(now - fetched)}.{" "}
        {engine && `${ENGINES[engine]}${engine_note ? ` (${engine_note})` : ""}. `}
        Modelled values, not sensor readings. Data by{" "}
        <a href="https://open-meteo.com/" target="_blank" rel="noreferrer">
          Open-Meteo
        </a>{" "}
        (CC BY 4.0); air from CAMS, places from GeoNames.
      </p>
    </>
  );
}
