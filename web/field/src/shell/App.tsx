import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect } from "react";
import { SignIn } from "../access/SignIn";
import { sessionQuery } from "../access/session";
import { Dashboard } from "./Dashboard";
import { usePreferences } from "./preferences";
import "./shell.css";

export function App() {
  const theme = usePreferences((preferences) => preferences.theme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const { data: caller, isFetched } = useQuery(sessionQuery);
  if (caller === null) return <SignIn />;
  return isFetched && <Dashboard />;
}
