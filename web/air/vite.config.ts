import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Writes the service worker, with the files of this build and a version that changes whenever one does. */
function worker(): Plugin {
  return {
    name: "worker",
    generateBundle(_, bundle) {
      const copied = readdirSync("public");
      const built = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      const hash = createHash("sha256").update(built.join());
      for (const path of ["index.html", ...copied.map((name) => `public/${name}`)]) hash.update(readFileSync(path));
      const build = { version: hash.digest("hex").slice(0, 12), files: ["", ...copied, ...built] };
      const source = `const BUILD = ${JSON.stringify(build)};\n${readFileSync("sw.js", "utf8")}`;
      this.emitFile({ type: "asset", fileName: "sw.js", source });
    },
  };
}

export default defineConfig({
  plugins: [react(), worker()],
  build: {
    outDir: "../../src/beacon/air/static",
    emptyOutDir: true,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
  },
  server: { proxy: { "/api/": { target: "http://127.0.0.1:8000" } } },
});
