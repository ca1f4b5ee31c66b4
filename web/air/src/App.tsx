import { useEffect, useState } from "react";
import { Chat } from "./Chat";
import { SettingsPage } from "./SettingsPage";
import { age, figure, words } from "./scales";
import { type Answer, useApp } from "./store";

export function App() {
  const [inSettings, setInSettings] = useState(false);
  const { latest, link } = useApp();
  const now = useNow();
  return (
    <>
      <header>
        <h1>Air</h1>
        {latest && <Pill answer={latest} now={now} />}
        <button type="button" onClick={() => setInSettings(!inSettings)}>
          {inSettings ? "Chat" : "Settings"}
        </button>
      </header>
      {link === "down" && (
        <p className="offline" role="alert">
          Offline: the backend cannot be reached. What you see is from earlier.
        </p>
      )}
      {inSettings ? <SettingsPage /> : <Chat now={now} openSettings={() => setInSettings(true)} />}
    </>
  );
}

function Pill({ answer: { reply, fetched }, now }: { answer: Answer; now: number }) {
  const index = reply.pollution?.european_aqi;
  return (
    <output className={`pill ${reply.aqi_level}`} aria-label="Air now">
      <strong>
        {reply.city} {figure(index)} {index != null && words(reply.aqi_level ?? "")}
      </strong>
      <span>European AQI, {age(now - fetched)}</span>
    </output>
  );
}

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
