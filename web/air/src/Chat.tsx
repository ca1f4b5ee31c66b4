import { type SyntheticEvent, useEffect, useRef, useState } from "react";
import { Figures } from "./Figures";
import { type Answer, send, useApp } from "./store";

const STARTERS = ["Can I run in Chennai this evening?", "Madurai la mazhai varuma?", "டெல்லியில் காற்று எப்படி?"];

interface Props {
  now: number;
  openSettings: () => void;
}

export function Chat({ now, openSettings }: Props) {
  const { entries, waiting } = useApp();
  const [draft, setDraft] = useState("");
  const log = useRef<HTMLDivElement>(null);
  const last = entries.at(-1)?.id;

  useEffect(() => {
    if (last) log.current?.querySelector("article:last-of-type")?.scrollIntoView();
  }, [last]);

  async function submit(event: SyntheticEvent) {
    event.preventDefault();
    const said = draft.trim();
    if (!said || waiting) return;
    setDraft("");
    if (!(await send(said))) setDraft((typed) => typed || said);
  }

  return (
    <main className="chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div className="log" role="log" aria-label="Conversation" tabIndex={0} ref={log}>
        {entries.length === 0 && (
          <div className="welcome">
            <h2>How is it outside?</h2>
            <p>Ask about the weather and air anywhere, in English, Tamil or Tanglish.</p>
            <Choices choices={STARTERS} />
          </div>
        )}
        {entries.map((entry) =>
          "said" in entry ? (
            <article key={entry.id} className="said" aria-label="You">
              {entry.said}
            </article>
          ) : (
            <Bubble key={entry.id} answer={entry} now={now} openSettings={openSettings} />
          ),
        )}
        {waiting && <p className="faint">Looking outside…</p>}
      </div>
      <form onSubmit={submit}>
        <input
          aria-label="Message"
          placeholder="Ask about a city"
          enterKeyHint="send"
          maxLength={400}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button type="submit" className="primary" disabled={waiting}>
          Send
        </button>
      </form>
    </main>
  );
}

function Bubble({ answer, now, openSettings }: Props & { answer: Answer }) {
  const { reply } = answer;
  return (
    <article className={`reply is-${reply.kind}`} aria-label="Reply">
      {reply.message.split("\n").map((line, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a reply's lines never change
        <p key={at}>{line}</p>
      ))}
      {reply.pollution && <Figures answer={answer} now={now} />}
      {reply.choices?.length ? <Choices choices={reply.choices} /> : null}
      {reply.kind === "settings" && (
        <button type="button" onClick={openSettings}>
          Open settings
        </button>
      )}
    </article>
  );
}

function Choices({ choices }: { choices: string[] }) {
  const waiting = useApp((state) => state.waiting);
  return (
    <div className="choices">
      {choices.map((choice) => (
        <button key={choice} type="button" disabled={waiting} onClick={() => send(choice)}>
          {choice}
        </button>
      ))}
    </div>
  );
}
