// Usage: node build.mjs OUT_DIR VERSION
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const outdir = resolve(process.argv[2] ?? "../target/extension");
const version = process.argv[3] ?? "0";
process.chdir(import.meta.dirname);

// The worker compares its own copy of this hash with the one on disk, to notice an upgrade.
const hash = createHash("sha256").update(version).update(readFileSync("package-lock.json"));
for (const folder of ["src", "static"]) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = files.filter((file) => file.isFile()).map((f) => join(f.parentPath, f.name));
  for (const path of paths.sort()) hash.update(readFileSync(path));
}
const id = hash.digest("hex").slice(0, 16);

const options = {
  absWorkingDir: import.meta.dirname,
  outdir,
  bundle: true,
  target: "chrome140",
  define: { BUILD: `"${id}"` },
};
await build({
  ...options,
  entryPoints: {
    background: "src/background/index.ts",
    dashboard: "src/ui/dashboard/index.tsx",
    panel: "src/ui/panel/index.tsx",
    popup: "src/ui/popup.ts",
  },
});
// Each new page parses it before its first read.
await build({ ...options, entryPoints: { engine: "src/page/engine.ts" }, minify: true });
// An injected file yields the value of its last statement.
await build({
  ...options,
  entryPoints: { text: "src/page/text.ts", work: "src/page/work/index.ts" },
  globalName: "agenticTabsScript",
  footer: { js: "agenticTabsScript.default();" },
});
// Loaded only into a tab that shows a PDF.
await build({
  ...options,
  entryPoints: { pdf: "src/page/pdf.ts" },
  minify: true,
  logOverride: { "empty-import-meta": "silent" },
});
cpSync("node_modules/unpdf/dist/licenses/LICENSE_PDFJS", join(outdir, "pdf.LICENSE.txt"));
cpSync("static", outdir, { recursive: true });
// Each request waits for the browser, which is busiest while it opens the side panel.
const panel = readFileSync("static/panel.html", "utf8").replace(
  /<link rel="stylesheet" href="(.+?)">/g,
  (_, name) => `<style>${readFileSync(join("static", name), "utf8")}</style>`,
);
writeFileSync(join(outdir, "panel.html"), panel);
const manifest = { ...JSON.parse(readFileSync("static/manifest.json", "utf8")), version };
writeFileSync(join(outdir, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
writeFileSync(join(outdir, "build.txt"), id);
