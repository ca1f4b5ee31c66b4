import { queryOptions, useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { api, type FieldRecord, type Fields, reply, type Schemas } from "../api/client";

export type RecordDetail = Schemas["RecordDetail"];

export function recordQuery(uuid: string) {
  return queryOptions({
    queryKey: ["record", uuid],
    queryFn: () => reply(api.GET("/records/{uuid}", { params: { path: { uuid } } })),
    meta: { topics: [uuid] },
    gcTime: 0,
  });
}

type Action =
  | { do: "confirm" | "merge" | "review" }
  | { do: "reject" | "retract"; reason: string | null }
  | { do: "edit"; fields: Fields }
  | { do: "stage"; stage: NonNullable<FieldRecord["stage"]>; correction?: boolean };

/** Every action carries the version that was shown, so that nobody decides on what they have not seen. */
function request({ event_uuid: uuid, version }: FieldRecord, action: Action) {
  const params = { path: { uuid } };
  switch (action.do) {
    case "confirm":
      return api.POST("/agent/confirm/{uuid}", { params, body: { version } });
    case "reject":
      return api.POST("/agent/reject/{uuid}", { params, body: { version, reason: action.reason } });
    case "retract":
      return api.POST("/records/{uuid}/retract", { params, body: { version, reason: action.reason } });
    case "merge":
      return api.POST("/records/{uuid}/merge", { params, body: { version } });
    case "review":
      return api.POST("/records/{uuid}/review", { params, body: { version } });
    case "edit":
      return api.PATCH("/records/{uuid}", { params, body: { version, fields: action.fields } });
    case "stage":
      return api.POST("/records/{uuid}/stage", {
        params,
        body: { version, stage: action.stage, correction: action.correction },
      });
  }
}

/** The record as this page's own last action left it. That change is no news to the person who made it. */
export const useLastAction = create<{ result?: FieldRecord }>(() => ({}));

export function useRecordAction(record: FieldRecord) {
  return useMutation({
    mutationKey: ["record", record.event_uuid],
    mutationFn: (action: Action) => reply(request(record, action)),
    onSuccess: (result) => useLastAction.setState({ result }),
    meta: { topics: [record.event_uuid] },
  });
}

export type Actions = ReturnType<typeof useRecordAction>;
