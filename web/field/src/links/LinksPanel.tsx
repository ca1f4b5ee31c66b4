import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useMay } from "../access/session";
import { api, reply } from "../api/client";
import { RecordLink } from "../records/RecordLink";
import { Age } from "../time/Age";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { capitalised, words } from "../ui/words";
import { isInUse, LINK_NAMES, LINK_TONES, type Link, useEntities, useLinks, useTakPositions } from "./useLinks";

const SETTINGS = { tak: "BEACON_TAK_URL", aip: "AIP_BASE_URL" };

export function LinksPanel() {
  const { data: links, error } = useLinks();
  const positions = useTakPositions();
  const layer = useEntities();
  if (!links) return <Failure error={error} />;
  const incoming = {
    tak: { facts: { "Positions heard": positions?.length } },
    aip: {
      facts: { Objects: layer?.entities.length, "Last read": layer?.fetched_at && <Age of={layer.fetched_at} /> },
      problems: layer?.problems,
    },
  };
  return links.map((link) => <LinkSection key={link.name} link={link} {...incoming[link.name]} />);
}

interface Props {
  link: Link;
  facts: Record<string, ReactNode>;
  problems?: string[];
}

function LinkSection({ link, facts, problems = [] }: Props) {
  const { name, state, detail, set_aside: aside } = link;
  const mayAct = useMay("operator");
  const clear = useMutation({
    mutationFn: ({ how, record }: { how: "retry" | "dismiss"; record?: string }) =>
      reply(api.POST(`/links/{name}/${how}`, { params: { path: { name } }, body: { record } })),
    meta: { topics: ["links"] },
  });
  const action = (label: string, how: "retry" | "dismiss", record?: string) =>
    mayAct && (
      <Button disabled={clear.isPending} onClick={() => clear.mutate({ how, record })}>
        {label}
      </Button>
    );
  return (
    <Section title={LINK_NAMES[name]} tools={aside.length > 1 && action("Retry all", "retry")}>
      <div className="stack section-body">
        <Facts
          facts={{
            State: <Badge tone={LINK_TONES[state]}>{capitalised(words(state))}</Badge>,
            Since: link.since && <Age of={link.since} />,
            To: link.connected ? detail : null,
            ...(isInUse(link) && { "To send": link.backlog, "Set aside": link.set_aside_count, ...facts }),
          }}
        />
        {detail && !link.connected && <Notice tone={LINK_TONES[state]}>{detail}</Notice>}
        {state === "not_configured" && (
          <p className="small muted">
            Nothing is sent. To connect, set <code>{SETTINGS[name]}</code> and start Beacon again.
          </p>
        )}
        {problems.map((problem) => (
          <Notice key={problem} tone="warn">
            {problem}
          </Notice>
        ))}
        <Failure error={clear.error} />
      </div>
      <ul aria-label={`Set aside by ${LINK_NAMES[name]}`}>
        {aside.map(({ event_uuid: uuid, summary, reason }) => (
          <li key={uuid} className="item">
            <div className="row">
              <Badge tone="warn">Set aside</Badge>
              <RecordLink uuid={uuid} />
              <span className="grow clip" title={summary}>
                {summary}
              </span>
            </div>
            <div className="row">
              <p className="grow small muted">{reason}</p>
              {action("Retry", "retry", uuid)}
              {action("Dismiss", "dismiss", uuid)}
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
