import { useEffect, useRef, useState } from "react";

const LONGEST_MS = 120_000;

async function openMicrophone(): Promise<MediaStream> {
  if (!navigator.mediaDevices)
    throw new Error("A browser lends its microphone only over HTTPS, or on the node itself.");
  return navigator.mediaDevices.getUserMedia({ audio: true }).catch((error: Error) => {
    throw new Error(`The microphone cannot be used: ${error.message}. Check this site's permissions.`);
  });
}

/** Records one clip at a time, and holds the microphone only while it does. */
export function useRecorder(onClip: (clip: File) => void) {
  const recorder = useRef<MediaRecorder>(null);
  /** When the recording began, while there is one. */
  const [since, setSince] = useState<number>();
  const stop = () => recorder.current?.stop();
  useEffect(() => () => recorder.current?.stop(), []);

  async function start(): Promise<void> {
    const stream = await openMicrophone();
    const made = new MediaRecorder(stream);
    const limit = setTimeout(() => made.stop(), LONGEST_MS);
    made.ondataavailable = ({ data }) => onClip(new File([data], "the recording", { type: data.type }));
    made.onstop = () => {
      clearTimeout(limit);
      for (const track of stream.getTracks()) track.stop();
      setSince(undefined);
    };
    made.start();
    recorder.current = made;
    setSince(Date.now());
  }

  return { since, start, stop };
}
