import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { usePicture } from "../picture/store";
import { PictureStream } from "../picture/stream";
import { flush } from "../report/outbox";
import { healthQuery } from "./useHealth";

const EVERY_MS = 4000;

/** Holds the stream open, notices a link that died without a word, and sends what waited for it. */
export function useConnection(): void {
  const stream = useRef<PictureStream>(null);
  useEffect(() => {
    const opened = new PictureStream();
    stream.current = opened;
    return () => opened.close();
  }, []);

  const live = usePicture((store) => store.connection === "live");
  const { errorUpdateCount } = useQuery({
    ...healthQuery,
    refetchInterval: live && EVERY_MS,
    refetchIntervalInBackground: true,
  });
  useEffect(() => {
    if (errorUpdateCount > 0) stream.current?.drop();
  }, [errorUpdateCount]);

  useEffect(() => {
    if (!live) return;
    flush();
    const timer = setInterval(flush, EVERY_MS);
    return () => clearInterval(timer);
  }, [live]);
}
