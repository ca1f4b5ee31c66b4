import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, reply, type Schemas } from "../api/client";
import { queries } from "../api/queries";
import { setClock } from "../time/clock";

type Status = Schemas["ExerciseStatus"];

function followClock(status: Status): Status {
  setClock({ reading: Date.parse(status.now), speed: status.clock_rate });
  return status;
}

export function useExercise() {
  const status = useQuery({
    queryKey: ["exercise"],
    queryFn: () => reply(api.GET("/demo/status")).then(followClock),
    refetchInterval: 2000,
  });
  useEffect(() => () => setClock({ speed: 1 }), []);
  const steer = useMutation({
    mutationFn: (request: () => Promise<unknown>) => request(),
    onSettled: () => queries.invalidateQueries({ queryKey: ["exercise"] }),
  });
  return {
    status: status.data,
    error: steer.error,
    play: (speed?: number) => steer.mutate(() => reply(api.POST("/demo/play", { body: { speed } }))),
    pause: () => steer.mutate(() => reply(api.POST("/demo/pause"))),
    stop: () => steer.mutate(() => reply(api.POST("/demo/stop"))),
    skip: () => steer.mutate(() => reply(api.POST("/demo/inject", { body: {} }))),
    reset: () => steer.mutate(() => reply(api.POST("/demo/reset"))),
  };
}
