import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import { queries } from "../api/queries";

type Role = Schemas["Caller"]["role"];

const ROLES: Role[] = ["viewer", "reporter", "operator"];
/** A node that does not answer must not keep the page, with its unsent reports, from opening. */
const TIMEOUT_MS = 3000;

/** Who is signed in; `null` if the node wants a sign-in. */
export const sessionQuery = {
  queryKey: ["session"],
  queryFn: async () => {
    const request = api.GET("/session", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return (await request).response.status === 401 ? null : reply(request);
  },
};

// A token can be revoked at any moment, and the first request to learn of it brings the sign-in back.
api.use({
  onResponse: ({ response }) => {
    if (response.status === 401) queries.setQueryData(sessionQuery.queryKey, null);
  },
});

export function useCaller() {
  return useQuery({ ...sessionQuery, refetchOnMount: false, retryOnMount: false }).data;
}

/** Whether to offer what needs this role. The node has the last word, so while it is unreachable all is offered. */
export function useMay(role: Role): boolean {
  const caller = useCaller();
  return !caller || ROLES.indexOf(caller.role) >= ROLES.indexOf(role);
}
