import { Eye } from "lucide-react";
import { useMay } from "../access/session";
import { NextButton } from "../queue/NextButton";
import { redraft } from "../report/draft";
import { Empty } from "../ui/Empty";
import { Explained } from "../ui/Explained";

const EXAMPLES = [
  "Bravo Co at 38SMB12345678, 2 wounded gunshot urgent surgical",
  "Alpha Co burned 700 gal of JP-8 in 10 hours, 1300 gal on hand",
  "How long will Alpha Co's fuel last?",
];

const KEYS = {
  "/": "Write a report",
  "J K": "Next and previous decision",
  "C R": "Confirm, reject",
  E: "Edit the form",
  A: "Acknowledge the alarm",
};

/** What lies on an empty desk. */
export function Welcome() {
  if (!useMay("reporter")) {
    return (
      <Empty icon={Eye} title="You are signed in as a viewer">
        Open a record from the queue, the map or the log to see its form, its message and its history.
      </Empty>
    );
  }
  return (
    <div className="scroll welcome">
      <h2>Write it as it was said</h2>
      <p className="muted">
        Beacon turns a radio call or a chat message into a checked form, and shows which words each field came from.{" "}
        <Explained text="A MEDEVAC, a call for fire or a route waits here until a person confirms it." />
      </p>
      <NextButton />
      <h3 className="eyebrow">See how it reads these fictional ones</h3>
      <ul className="stack">
        {EXAMPLES.map((text) => (
          <li key={text}>
            <button type="button" className="message" onClick={() => redraft(text)}>
              {text}
            </button>
          </li>
        ))}
      </ul>
      <h3 className="eyebrow">Keys</h3>
      <dl className="key-list">
        {Object.entries(KEYS).map(([keys, meaning]) => (
          <div key={keys} className="row">
            <dt className="row keys">
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
