#!/usr/bin/env node
// Runs the program from the package for this system. `setup` gives clients that program itself.
const { spawn } = require("node:child_process");

const isWindows = process.platform === "win32";
const name = `agentic-tabs-${isWindows ? "windows" : process.platform}-${process.arch}`;
let program = "";
try {
  program = require.resolve(`${name}/agentic-tabs${isWindows ? ".exe" : ""}`);
} catch {
  console.error(
    `The package ${name} is missing. Install agentic-tabs again without --omit=optional. If there is no such package, build from source with Cargo.`,
  );
  process.exit(1);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
// A terminal's Ctrl-C reaches the program by itself, and it may need time to stop.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`${program} did not start: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code) => process.exit(code ?? 1));
