import { Eye, Moon, Sun } from "lucide-react";
import { AlarmBar } from "../alarm/AlarmBar";
import { useNow } from "../time/clock";
import { useTimes } from "../time/format";
import { Button } from "../ui/Button";
import { Brand } from "./Brand";
import { usePreferences } from "./preferences";

const THEMES = {
  dark: { icon: Moon, next: "light" },
  light: { icon: Sun, next: "night" },
  night: { icon: Eye, next: "dark" },
} as const;

export function Header() {
  const theme = usePreferences((preferences) => preferences.theme);
  const { icon, next } = THEMES[theme];
  return (
    <header className="top">
      <Brand />
      <p className="grow clip muted purpose">Field reports in. Checked forms and one shared picture out.</p>
      <AlarmBar />
      <Clock />
      <Button
        look="quiet"
        icon={icon}
        label={`Switch to ${next} colours`}
        onClick={() => usePreferences.setState({ theme: next })}
      />
    </header>
  );
}

function Clock() {
  const now = useNow();
  const times = useTimes();
  return (
    <p className="clock" title="The node's clock">
      <span>{times.day(now)}</span> <strong>{times.clock(now)}</strong> <span>{times.zone(now)}</span>
    </p>
  );
}
