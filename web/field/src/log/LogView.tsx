import { useInfiniteQuery } from "@tanstack/react-query";
import { FolderInput, History, ScrollText } from "lucide-react";
import { useMemo, useState } from "react";
import { api, type FieldRecord, type Kind, reply } from "../api/client";
import { Exports } from "../files/Exports";
import { Imports } from "../files/Imports";
import { startReplay } from "../picture/ReplayBar";
import { KINDS } from "../records/describe";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Notice";
import { useSettled } from "../ui/useSettled";
import { VirtualList } from "../ui/VirtualList";
import { capitalised } from "../ui/words";
import { LogRow } from "./LogRow";
import "./log.css";

type Status = FieldRecord["status"];

const STATUSES: Status[] = ["pending", "confirmed", "recorded", "rejected", "retracted"];
const PAGE = 200;

export function LogView() {
  const [search, setSearch] = useState("");
  const [kind, setKind] = useState<Kind | "">("");
  const [status, setStatus] = useState<Status | "">("");
  const [filesShown, setFilesShown] = useState(false);
  const q = useSettled(search.trim(), 150);
  return (
    <>
      <div className="row wrap log-tools">
        <input
          type="search"
          aria-label="Search the log"
          placeholder="Search the log"
          maxLength={500}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <select className="fit" aria-label="Kind" value={kind} onChange={(e) => setKind(e.target.value as Kind)}>
          <option value="">Any kind</option>
          {Object.entries(KINDS).map(([value, { name }]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
        <select
          className="fit"
          aria-label="Status"
          value={status}
          onChange={(e) => setStatus(e.target.value as Status)}
        >
          <option value="">Any status</option>
          {STATUSES.map((value) => (
            <option key={value} value={value}>
              {capitalised(value)}
            </option>
          ))}
        </select>
        <Button icon={History} onClick={startReplay}>
          Replay
        </Button>
        <Button icon={FolderInput} aria-expanded={filesShown} onClick={() => setFilesShown(!filesShown)}>
          {filesShown ? "Records" : "Files"}
        </Button>
      </div>
      {filesShown ? (
        <div className="scroll">
          <Exports />
          <Imports />
        </div>
      ) : (
        <Records key={[q, kind, status].join()} q={q || null} kind={kind || null} status={status || null} />
      )}
    </>
  );
}

function Records(filters: { q: string | null; kind: Kind | null; status: Status | null }) {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["records", filters],
    queryFn: ({ pageParam: after, signal }) =>
      reply(api.GET("/records", { params: { query: { ...filters, after, limit: PAGE } }, signal })),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next,
    meta: { topics: ["record"] },
    gcTime: 0,
  });
  const records = useMemo(() => data?.pages.flatMap((page) => page.items) ?? [], [data]);
  if (data && records.length === 0) {
    return Object.values(filters).some(Boolean) ? (
      <Empty icon={ScrollText} title="No record matches">
        Try fewer words, or any kind and status. The search covers fields and messages.
      </Empty>
    ) : (
      <Empty icon={ScrollText} title="The log is empty">
        Send a report, or import a radio log or a spreadsheet under Files.
      </Empty>
    );
  }
  return (
    <section className="section log" aria-label="Log">
      <Failure error={error} />
      <VirtualList
        items={records}
        keyOf={(record) => record.event_uuid}
        rowHeight={35}
        onNearEnd={hasNextPage && !isFetching && !error ? fetchNextPage : undefined}
      >
        {(record) => <LogRow record={record} />}
      </VirtualList>
    </section>
  );
}
