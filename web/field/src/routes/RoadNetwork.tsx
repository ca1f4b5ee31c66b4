import { useMutation } from "@tanstack/react-query";
import { ForOperators } from "../access/ForOperators";
import { api, multipart, reply } from "../api/client";
import { FileButton } from "../ui/FileButton";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { counted, rounded } from "../ui/words";
import { useRoadsStatus } from "./roads";

export function RoadNetwork() {
  const status = useRoadsStatus();
  const load = useMutation({
    mutationFn: (file: File) => reply(api.POST("/roads", multipart(file))),
    meta: { topics: ["roads"] },
  });
  return (
    <Section
      title="Roads"
      tools={
        <ForOperators>
          <FileButton accept=".geojson,.json" onFile={load.mutate}>
            {status?.loaded ? "Replace the roads" : "Load roads"}
          </FileButton>
        </ForOperators>
      }
    >
      <div className="stack section-body">
        <p className="small muted">
          {status?.loaded
            ? `${status.file}: ${rounded(status.km)} km of road and ${counted(status.places, "place")}.`
            : "Routes need a road network: load GeoJSON lines, as OpenStreetMap exports them."}
        </p>
        {load.isPending && <Notice role="status">Reading {load.variables.name}…</Notice>}
        {load.data?.warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        <Failure error={load.error} />
      </div>
    </Section>
  );
}
