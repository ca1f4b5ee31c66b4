import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { watch } from "./nudges";
import "./app.css";

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
if (import.meta.env.PROD) navigator.serviceWorker?.register("/sw.js");
watch();
