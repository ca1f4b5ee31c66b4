import { useMutation } from "@tanstack/react-query";
import { api, multipart, reply } from "../api/client";
import { redraft } from "../report/draft";
import { useRecorder } from "./useRecorder";

/** A press shorter than this is a tap, which leaves the microphone on until the next. */
const HOLD_MS = 500;

export function useVoice() {
  const transcribe = useMutation({
    mutationFn: async (clip: File) => {
      const transcript = await reply(api.POST("/voice/transcribe", multipart(clip)));
      if (!transcript.text) throw new Error("No speech was made out. Hold the button while you talk.");
      return transcript;
    },
    // It goes in the box for correction: what was heard is never sent unseen.
    onSuccess: ({ text }) => redraft(text),
  });
  const recorder = useRecorder(transcribe.mutate);
  const begin = useMutation({
    mutationFn: async () => {
      transcribe.reset();
      const { ready, detail } = await reply(api.GET("/voice/status"));
      if (!ready) throw new Error(`Voice is not set up: ${detail}`);
      await recorder.start();
    },
  });
  const recording = recorder.since !== undefined;
  const busy = begin.isPending || transcribe.isPending;
  const heard = transcribe.data && ["Check the words before you send them.", ...transcribe.data.warnings].join(" ");
  return {
    recording,
    busy,
    error: begin.error ?? transcribe.error,
    progress: recording ? "Listening…" : transcribe.isPending ? "Writing it down…" : undefined,
    heard,
    toggle: () => (recording ? recorder.stop() : !busy && begin.mutate()),
    release: () => recorder.since && Date.now() - recorder.since > HOLD_MS && recorder.stop(),
    clear: () => {
      begin.reset();
      if (!transcribe.isPending) transcribe.reset();
    },
  };
}
