import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, Info, Lightbulb, OctagonAlert, Sparkles, TriangleAlert, X } from "lucide-react";
import { ForOperators } from "../access/ForOperators";
import { api, reply, type Schemas } from "../api/client";
import { usePicture } from "../picture/store";
import { Citations } from "../records/RecordLink";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Explained } from "../ui/Explained";
import { Failure } from "../ui/Notice";
import { Section } from "../ui/Section";
import { VirtualList } from "../ui/VirtualList";
import { capitalised } from "../ui/words";
import "./insights.css";

const LOOKS = {
  critical: { tone: "danger", icon: OctagonAlert },
  warning: { tone: "warn", icon: TriangleAlert },
  info: { tone: "plain", icon: Info },
} as const;

export function Insights() {
  const replaying = usePicture((store) => store.replay !== null);
  // Asked for, not streamed: a browser holds six connections to a host for all its tabs together.
  const { data: insights, error } = useQuery({
    queryKey: ["insights"],
    queryFn: () => reply(api.GET("/insights")),
    refetchInterval: 5000,
    meta: { topics: ["record", "insights", "remarks", "thresholds"] },
  });
  const count = insights?.filter(({ state }) => state === "open").length;
  return (
    <Section title={replaying ? "Insights, as of now" : "Insights"} count={count}>
      {!insights && <Failure error={error} />}
      {insights?.length === 0 ? (
        <Empty icon={Lightbulb} title="Nothing stands out">
          Keep reporting. Low supplies, cut routes and silent units will show here.
        </Empty>
      ) : (
        <VirtualList items={insights ?? []} keyOf={(insight) => insight.insight_uuid} rowHeight={80}>
          {(insight) => <InsightRow insight={insight} />}
        </VirtualList>
      )}
    </Section>
  );
}

function InsightRow({ insight }: { insight: Schemas["Insight"] }) {
  const params = { path: { uuid: insight.insight_uuid } };
  const handle = useMutation({
    mutationFn: (how: "acknowledge" | "dismiss") => reply(api.POST(`/insights/{uuid}/${how}`, { params })),
    meta: { topics: ["insights"] },
  });
  const open = insight.state === "open";
  return (
    <div className="item insight">
      <p className={open ? "small" : "small muted"}>
        <Explained text={insight.text} />
      </p>
      <div className="row">
        {open ? (
          <Badge {...LOOKS[insight.severity]}>{capitalised(insight.severity)}</Badge>
        ) : (
          <Badge icon={Check} title={`Acknowledged by ${insight.handled_by}`}>
            Seen
          </Badge>
        )}
        {insight.origin === "model" && (
          <Badge tone="accent" icon={Sparkles} title="A language model wrote this: check it against its sources">
            Model
          </Badge>
        )}
        <span className="grow">
          <Citations uuids={insight.sources} />
        </span>
        <ForOperators>
          {open && (
            <Button look="quiet" icon={Check} label="Acknowledge" onClick={() => handle.mutate("acknowledge")} />
          )}
          <Button look="quiet" icon={X} label="Dismiss" onClick={() => handle.mutate("dismiss")} />
        </ForOperators>
      </div>
      <Failure error={handle.error} />
    </div>
  );
}
