import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../../src/beacon/field/api/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
    // The map is one large chunk, which loads after the rest of the page is in use.
    chunkSizeWarningLimit: 2500,
  },
  worker: { format: "es" },
  // `npm run dev` serves the sources, and passes all else to a Beacon on its default port.
  server: { proxy: { "^/(?!$|\\?|src/|@|node_modules/|offline\\.js)": { target: "http://127.0.0.1:8888" } } },
});
