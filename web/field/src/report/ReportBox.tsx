import { Clock, CornerDownLeft } from "lucide-react";
import { useState } from "react";
import type { Kind } from "../api/client";
import { usePicture } from "../picture/store";
import { KINDS } from "../records/describe";
import { open, useNavigation } from "../shell/navigation";
import { useNodeClock } from "../time/clock";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Labelled } from "../ui/Labelled";
import { Failure, Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { useNarrow } from "../ui/useNarrow";
import { useShortcut } from "../ui/useShortcut";
import { PushToTalk } from "../voice/PushToTalk";
import { useVoice } from "../voice/useVoice";
import { focusReportBox, REPORT_BOX_ID, setText, useDraft } from "./draft";
import { flush, isWaiting, queue, send, useOutbox } from "./outbox";
import { Preview } from "./Preview";
import { ReadBack } from "./ReadBack";
import { UnsentReports } from "./UnsentReports";
import "./report.css";

async function submit(): Promise<void> {
  const { text, sender, time } = useDraft.getState();
  const backlog = useOutbox.getState().unsent.some(isWaiting);
  const report = queue({ text, sender: sender.trim() || null, at: time || null });
  setText("");
  // The next report may come from anyone, and a sender left over would name the wrong unit.
  useDraft.setState({ sender: "", time: "" });
  if (usePicture.getState().connection === "down") return;
  await (backlog ? flush() : send(report, false));
}

export function ReportBox() {
  const { text, sender, time } = useDraft();
  const [timed, setTimed] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  const zone = useNodeClock((clock) => clock.zone);
  const narrow = useNarrow();
  const written = text.trim() !== "";
  const voice = useVoice();
  const voiceNote = voice.progress ?? (written && voice.heard);
  useShortcut("/", focusReportBox);

  return (
    <Section title="Report" className="report" tools={<BlankFormMenu />}>
      <Form
        className="stack section-body"
        onSubmit={() => {
          setError(null);
          voice.clear();
          if (written) submit().catch(setError);
        }}
      >
        <textarea
          id={REPORT_BOX_ID}
          aria-label="Report text"
          aria-keyshortcuts="/"
          placeholder="Type or paste a report as it came. The form fills as you type."
          spellCheck={false}
          dir="auto"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onFocus={() => useNavigation.setState({ drafting: written })}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
            if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
            if (key === "Escape") currentTarget.blur();
          }}
        />
        {(timed || time) && (
          <Labelled label={`Reported at (${zone}), if not now`}>
            <input
              type="datetime-local"
              value={time}
              onChange={(event) => useDraft.setState({ time: event.target.value })}
            />
          </Labelled>
        )}
        <div className="row sending">
          <input
            aria-label="Sender"
            placeholder="Sender"
            maxLength={200}
            value={sender}
            onChange={(event) => useDraft.setState({ sender: event.target.value })}
          />
          <Button icon={Clock} label="Give an earlier time" aria-pressed={timed} onClick={() => setTimed(!timed)} />
          <PushToTalk voice={voice} />
          <Button look="primary" type="submit" icon={CornerDownLeft} title="Ctrl+Enter" disabled={!written}>
            Send
          </Button>
        </div>
        {voiceNote && <Notice role="status">{voiceNote}</Notice>}
        <Failure error={error ?? voice.error} />
      </Form>
      <div className="aftermath">
        <UnsentReports />
        <ReadBack />
        {narrow && written && <Preview text={text} />}
      </div>
    </Section>
  );
}

function BlankFormMenu() {
  return (
    <select
      className="fit bare"
      aria-label="Blank form"
      value=""
      onChange={(event) => open({ type: "blank", kind: event.target.value as Kind })}
    >
      <option value="" disabled>
        Blank form
      </option>
      {Object.entries(KINDS).map(([kind, { name }]) => (
        <option key={kind} value={kind}>
          {name}
        </option>
      ))}
    </select>
  );
}
