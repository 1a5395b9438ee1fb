// Usage: node build.mjs OUT_DIR
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const outdir = resolve(process.argv[2] ?? "../target/extension");
process.chdir(import.meta.dirname);

// The worker compares its own copy of this hash with the one on disk, to notice an upgrade.
const hash = createHash("sha256").update(readFileSync("package-lock.json"));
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
  target: "chrome126",
  define: { BUILD: `"${id}"` },
};
await build({
  ...options,
  entryPoints: {
    background: "src/background/index.ts",
    dashboard: "src/ui/dashboard/index.tsx",
    engine: "src/page/engine.ts",
    panel: "src/ui/panel/index.tsx",
    popup: "src/ui/popup.ts",
  },
});
// An injected file yields the value of its last statement.
await build({
  ...options,
  entryPoints: { text: "src/page/text.ts", work: "src/page/work/index.ts" },
  globalName: "agenticTabsScript",
  footer: { js: "agenticTabsScript.default();" },
});
cpSync("static", outdir, { recursive: true });
writeFileSync(join(outdir, "build.txt"), id);
