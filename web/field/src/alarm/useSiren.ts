import { useEffect, useState } from "react";

const EVERY_MS = 3000;
const NOTES_HZ = [880, 660, 880];
const NOTE_S = 0.16;

function chime(audio: AudioContext): void {
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.01, start + NOTE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + NOTE_S);
  }
}

/** Sounds while `on`. Returns whether it can: a browser lets a page sound only once someone has used it. */
export function useSiren(on: boolean): boolean {
  const [allowed, setAllowed] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const allow = () => setAllowed(navigator.userActivation?.hasBeenActive ?? true);
    for (const use of ["click", "keydown"]) window.addEventListener(use, allow, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  useEffect(() => {
    if (!on || !allowed) return;
    const audio = new AudioContext();
    chime(audio);
    const timer = setInterval(() => chime(audio), EVERY_MS);
    return () => {
      clearInterval(timer);
      audio.close();
    };
  }, [on, allowed]);
  return allowed;
}
