import { type SyntheticEvent, useEffect, useState } from "react";
import type { Nudging, Personality, Settings } from "./backend";
import { Choose, Field, Tick, useTask } from "./forms";
import { nudgeInBackground, permission } from "./nudges";
import { backend, connect, useApp } from "./store";

const LANGUAGES: Settings["language"][] = ["English", "Tamil", "Tanglish", "Mixed"];
const PROVIDERS = ["groq", "gemini", "openai", "claude", "ollama"];
const GROUPS = ["asthma", "heart", "elderly", "kids", "pregnancy"];

type Draft = Settings & { api_key?: string };

interface Part {
  draft: Draft;
  change: (values: Partial<Draft>) => void;
}

export function PreferencesForm({ saved }: { saved: Settings }) {
  const [draft, setDraft] = useState<Draft>(saved);
  const [outcome, run] = useTask();
  const change = (values: Partial<Draft>) => setDraft((old) => ({ ...old, ...values }));

  async function save(): Promise<string> {
    const { notifications_enabled, background_mode, nudge_interval_minutes } = draft.preferences;
    const place = await placeOf(draft, saved);
    await backend().save({ ...draft, ...place });
    useApp.setState({ lastNudge: 0 });
    await connect();
    setDraft(useApp.getState().settings ?? draft);
    const granted = await nudgeInBackground(notifications_enabled && background_mode ? nudge_interval_minutes : null);
    const where = [place.city, place.coordinates.country].filter(Boolean).join(", ");
    return `Saved${where && ` for ${where}`}.${granted ? "" : " This browser nudges only while the app is open."}`;
  }

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    run(save);
  }

  return (
    <form onSubmit={submit}>
      <fieldset>
        <legend>You</legend>
        <Field label="City" maxLength={80} value={draft.city} set={(city) => change({ city })} />
        <Choose label="Language" among={LANGUAGES} value={draft.language} set={(language) => change({ language })} />
      </fieldset>
      <Voices draft={draft} change={change} />
      <Nudges draft={draft} change={change} />
      <ModelFields draft={draft} change={change} />
      <div className="save">
        <button type="submit" className="primary">
          Save
        </button>
        <output>{outcome}</output>
      </div>
    </form>
  );
}

async function placeOf(draft: Draft, saved: Settings): Promise<Pick<Settings, "city" | "coordinates">> {
  if (!draft.city.trim()) return { city: "", coordinates: {} };
  if (draft.city === saved.city) return { city: saved.city, coordinates: saved.coordinates };
  const { city, ...coordinates } = await backend().geocode(draft.city);
  return { city, coordinates };
}

function Voices({ draft, change }: Part) {
  const [voices, setVoices] = useState<Personality[]>([]);
  const saved = useApp((state) => state.settings);
  // The previews are in the saved language. A backend that lists none leaves nothing to choose.
  useEffect(() => {
    if (saved)
      backend()
        .personalities()
        .then(setVoices, () => setVoices([]));
  }, [saved]);
  return (
    <fieldset hidden={voices.length === 0}>
      <legend>Personality</legend>
      {voices.map(({ id, name, preview }) => (
        <Tick
          key={id}
          radio="personality"
          label={
            <>
              {name} <small>{preview}</small>
            </>
          }
          value={draft.personality === id}
          set={() => change({ personality: id as Settings["personality"] })}
        />
      ))}
    </fieldset>
  );
}

function Nudges({ draft: { preferences }, change }: Part) {
  const [allowed, setAllowed] = useState(permission);
  const set = (values: Partial<Nudging>) => change({ preferences: { ...preferences, ...values } });
  const groups = preferences.sensitive_groups;
  return (
    <>
      <fieldset>
        <legend>Advise me earlier for</legend>
        <div className="choices">
          {[...new Set([...GROUPS, ...groups])].map((group) => (
            <Tick
              key={group}
              label={group}
              value={groups.includes(group)}
              set={(on) => set({ sensitive_groups: on ? [...groups, group] : groups.filter((each) => each !== group) })}
            />
          ))}
        </div>
      </fieldset>
      <fieldset>
        <legend>Nudges</legend>
        <Tick
          label="Tell me when my city's air is bad"
          value={preferences.notifications_enabled}
          set={(notifications_enabled) => set({ notifications_enabled })}
        />
        <Choose
          label="From a European AQI of"
          among={[40, 60, 80, 100, 150]}
          value={preferences.notify_aqi_threshold}
          set={(notify_aqi_threshold) => set({ notify_aqi_threshold })}
        />
        <Choose
          label="Minutes between checks"
          among={[30, 60, 180]}
          value={preferences.nudge_interval_minutes}
          set={(nudge_interval_minutes) => set({ nudge_interval_minutes })}
        />
        <Tick
          label="Also while the app is closed"
          value={preferences.background_mode}
          set={(background_mode) => set({ background_mode })}
        />
        {allowed === "default" && (
          <button type="button" onClick={() => Notification.requestPermission().then(setAllowed)}>
            Allow notifications
          </button>
        )}
        {allowed !== "granted" && <small>Without the browser's leave to notify, nudges come only in the chat.</small>}
      </fieldset>
    </>
  );
}

function ModelFields({ draft, change }: Part) {
  const [outcome, run] = useTask();
  const { provider, model, base_url, api_key } = draft;
  const saved = useApp((state) => state.settings);
  const keyKept = saved?.api_key_set && saved.provider === provider && saved.base_url === base_url && api_key !== "";

  async function test(): Promise<string> {
    const trial = await backend().tryModel({ provider, model, base_url, api_key });
    return trial.ok ? `The model answered: ${trial.reply}` : trial.error;
  }

  return (
    <fieldset>
      <legend>Model (optional)</legend>
      <Choose label="Provider" among={PROVIDERS} value={provider} set={(provider) => change({ provider, model: "" })} />
      <Field
        label="Model name"
        placeholder="The provider's usual one"
        value={model}
        set={(model) => change({ model })}
      />
      <Field
        label="API key"
        type="password"
        autoComplete="off"
        placeholder={keyKept ? "A key is saved" : ""}
        value={api_key ?? ""}
        set={(typed) => change({ api_key: typed || undefined })}
      />
      <Field label="Model server URL" type="url" value={base_url} set={(base_url) => change({ base_url })} />
      <div className="choices">
        <button type="button" onClick={() => run(test)}>
          Test
        </button>
        {keyKept && (
          <button type="button" onClick={() => change({ api_key: "" })}>
            Forget the key
          </button>
        )}
      </div>
      <output>{outcome}</output>
    </fieldset>
  );
}
