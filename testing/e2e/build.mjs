// Usage: node build.mjs OUT_DIR. Bundles the fixtures that use libraries from npm.
import { build } from "esbuild";

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["fixtures/apps/*.jsx"],
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  jsx: "automatic",
  loader: { ".ttf": "dataurl" },
});
