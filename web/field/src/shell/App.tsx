import { useLayoutEffect } from "react";
import { Dashboard } from "./Dashboard";
import { usePreferences } from "./preferences";
import "./shell.css";

export function App() {
  const theme = usePreferences((preferences) => preferences.theme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return <Dashboard />;
}
