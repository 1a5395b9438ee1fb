/** The toolbar popup: status, pause, undo and pairing. */

import { messageOf } from "../fault";
import { ask, type Change, type Status } from "./messages";

const REFRESH_MS = 1000;

const LINKS: Record<Status["link"], [headline: string, advice: string]> = {
  connected: ["Connected", ""],
  noHub: ["Not connected", "It connects by itself when an agent or the agentic-tabs command runs."],
  wrongToken: ["Not paired", "Copy the token below and run: agentic-tabs pair TOKEN"],
  fakeHub: ["Port in use", "Another program answers on the bridge port. Run: agentic-tabs doctor"],
};

function element<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

function fill(id: string, value: string): void {
  if (document.activeElement !== element(id)) element(id).value = value;
}

function setText(id: string, text: string): void {
  // Rewriting a live region makes screen readers repeat it.
  if (element(id).textContent !== text) element(id).textContent = text;
}

let shown: Status | undefined;
let undoing = false;

function show(status: Status): void {
  shown = status;
  const [headline, advice] = status.paused
    ? ["Paused", "Agents can do nothing in this browser."]
    : LINKS[status.link];
  const agents = status.agents.length > 0 ? `Agents: ${status.agents.join(", ")}` : "No agents";
  document.body.dataset.state = status.paused ? "paused" : status.link;
  setText("status", headline);
  setText("advice", advice || agents);
  element("paused").checked = status.paused;
  element("undo").disabled = undoing || status.paused || status.link !== "connected";
  element("port").disabled = status.fixed;
  fill("name", status.name);
  fill("token", status.token);
  fill("port", String(status.port));
}

function report(error: unknown): void {
  setText("result", messageOf(error));
}

function onChange(id: string, read: (input: HTMLInputElement) => Change): void {
  element(id).addEventListener("change", () => {
    if (!element(id).reportValidity()) return;
    ask({ type: "change", change: read(element(id)) }).then(show, report);
  });
}

onChange("paused", (input) => ({ paused: input.checked }));
onChange("name", (input) => ({ name: input.value.trim() }));
onChange("port", (input) => ({ port: input.valueAsNumber }));

element("undo").addEventListener("click", async () => {
  undoing = true;
  element("undo").disabled = true;
  setText("result", "Undoing…");
  await ask({ type: "run", command: "undo", args: { browser: shown?.id } }).then(
    ({ text }) => setText("result", text),
    report,
  );
  undoing = false;
});

element("reveal").addEventListener("click", () => {
  const hidden = element("token").type === "password";
  element("token").type = hidden ? "text" : "password";
  setText("reveal", hidden ? "Hide" : "Show");
});

element("copy").addEventListener("click", () => {
  const copying = navigator.clipboard.writeText(element("token").value);
  copying.then(() => setText("result", "The token is copied."), report);
});

async function refresh(): Promise<void> {
  await ask({ type: "status" }).then(show, report);
  setTimeout(refresh, REFRESH_MS);
}

void refresh();
