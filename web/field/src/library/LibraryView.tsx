import { useMutation } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { useState } from "react";
import { api, reply } from "../api/client";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Explained } from "../ui/Explained";
import { Form } from "../ui/Form";
import { Failure } from "../ui/Notice";
import { Documents } from "./Documents";

export function LibraryView() {
  const [query, setQuery] = useState("");
  const search = useMutation({ mutationFn: () => reply(api.POST("/rag/query", { body: { query } })) });
  return (
    <div className="scroll">
      <section className="section" aria-label="Search">
        <Form className="stack padded" onSubmit={() => search.mutate()}>
          <div className="row">
            <input
              type="search"
              aria-label="Ask the manuals"
              placeholder="What goes on line 6?"
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
            <Button look="primary" type="submit" icon={Search} disabled={!query.trim() || search.isPending}>
              Search
            </Button>
          </div>
          <Failure error={search.error} />
        </Form>
        {search.data?.results.length === 0 && (
          <Empty icon={SearchX} title="Not found">
            No passage answers that. Try other words, or add the manual below.
          </Empty>
        )}
        <ol>
          {search.data?.results.map(({ citation, text }) => (
            <li key={`${citation} ${text}`} className="item">
              <strong className="small toned" data-tone="accent">
                {citation}
              </strong>
              <p className="verbatim">
                <Explained text={text} />
              </p>
            </li>
          ))}
        </ol>
      </section>
      <Documents />
    </div>
  );
}
