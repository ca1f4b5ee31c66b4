import { Download, Printer } from "lucide-react";
import { Section } from "../ui/Section";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines", geojson: "GeoJSON" };

export function Exports() {
  return (
    <Section title="Export">
      <div className="row wrap section-body">
        {Object.entries(FORMATS).map(([format, name]) => (
          <a key={format} className="button" href={`/export?format=${format}`} download>
            <Download />
            {name}
          </a>
        ))}
        <a className="button" href="/handover" target="_blank" rel="noopener">
          <Printer />
          Shift handover, to print
        </a>
      </div>
    </Section>
  );
}
