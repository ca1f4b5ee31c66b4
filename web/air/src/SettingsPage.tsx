import { type SyntheticEvent, useState } from "react";
import { Field, useTask } from "./forms";
import { PreferencesForm } from "./PreferencesForm";
import { connect, useApp } from "./store";

export function SettingsPage() {
  const { settings, address, link } = useApp();
  return (
    <main className="settings">
      {settings && <PreferencesForm key={address} saved={settings} />}
      {!settings && link === "up" && <p>This backend has no settings of its own.</p>}
      <BackendForm />
    </main>
  );
}

function BackendForm() {
  const [address, setAddress] = useState(useApp.getState().address);
  const [outcome, run] = useTask();

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    run(async () => {
      useApp.setState({
        address: address.trim().replace(/\/+$/, ""),
        settings: null,
        link: "connecting",
        lastNudge: 0,
      });
      await connect();
      return useApp.getState().link === "up"
        ? "Connected."
        : `Not reached. It must allow the origin ${location.origin}.`;
    });
  }

  return (
    <form onSubmit={submit}>
      <fieldset>
        <legend>This device</legend>
        <Field label="Backend URL" type="url" placeholder={location.origin} value={address} set={setAddress} />
        <div className="choices">
          <button type="submit">Connect</button>
          <button type="button" onClick={() => useApp.setState({ entries: [], latest: null })}>
            Clear the chat
          </button>
        </div>
        <output>{outcome}</output>
      </fieldset>
    </form>
  );
}
