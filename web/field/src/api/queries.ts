import { MutationCache, QueryClient } from "@tanstack/react-query";

/**
 * A query names in `meta.topics` what outdates it: a topic of the stream's `change` event, or a kind of record.
 * A mutation names there what it outdates.
 */
interface Meta extends Record<string, unknown> {
  topics: string[];
}

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: Meta;
    mutationMeta: Meta;
  }
}

export const queries: QueryClient = new QueryClient({
  // "always": a laptop with no network at all still reaches the node that runs on it.
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: 5000 },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onSettled: (_data, _error, _variables, _context, mutation) => refresh(mutation.meta?.topics ?? []),
  }),
});

export function refresh(topics: string[]): Promise<void> {
  return queries.invalidateQueries({ predicate: ({ meta }) => topics.some((topic) => meta?.topics.includes(topic)) });
}
