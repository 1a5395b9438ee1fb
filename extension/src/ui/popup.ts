/** The toolbar popup: the counts, Tidy, Undo, pause, and the way to everything else. */

import { messageOf } from "../errors/chromium";
import type { Change, PanelIntent, Status } from "../messages/types";
import { readOpenTabs } from "./browser";
import { guardClicks } from "./click-guard";
import { ADD_AN_AGENT, count, describe, pauseLabel, stateOf, tally } from "./wording";
import { advice, change, forgetFailure, hub, status, stopWork, undo } from "./worker";

const REFRESH_MS = 1000;
/** While a hub may be starting. */
const QUICK_REFRESH_MS = 200;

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
/** What the counts were last made for. They take a snapshot, so they are not made each second. */
let counted = "";

function show(status: Status): void {
  const { overview, work, failure } = status;
  const state = stateOf(status);
  if (state === "wrongToken" && shown?.link !== state) element("pairing").setAttribute("open", "");
  shown = status;
  const [headline, advice] = describe(status);
  const names = overview?.agents.map(({ name }) => name).join(", ");
  const none = overview?.hasMetAgent ? "No agent is connected." : ADD_AN_AGENT;
  const waiting = `Waiting for your approval: ${count(status.waiting, "request")}`;
  document.body.dataset.state = state;
  setText("status", headline);
  setText("advice", advice);
  setText("agents", names ? `Agents: ${names}` : overview ? none : "");
  setText("waiting", status.waiting > 0 ? waiting : "");
  element("waiting").hidden = status.waiting === 0;
  element("tidy").disabled = state !== "connected";
  element("undo").disabled = undoing || state !== "connected" || !overview?.undo;
  setText("undoes", overview?.undo?.headline ?? (overview ? "Nothing to undo" : ""));
  element("work").hidden = !work;
  setText("work-label", work ? `${work.label}…` : "");
  if (work?.total) element("progress").setAttribute("value", String(work.done / work.total));
  else element("progress").removeAttribute("value");
  if (failure) void forgetFailure().then(() => setText("result", failure));
  showPause(status);
  showPairing(status);

  const basis = `${state} ${overview?.undo?.operation}`;
  if (basis !== counted) showCounts(state === "connected").catch(report);
  counted = basis;
}

function showPause(status: Status): void {
  const others = status.overview?.others ?? [];
  setText("pause-label", pauseLabel(status));
  element("paused").checked = status.paused;
  element("pause-all").hidden = others.length === 0;
  setText("pause-all-label", `Pause agents in all ${others.length + 1} browsers`);
  element("all-paused").checked = status.paused && others.every(({ paused }) => paused);
}

function showPairing({ name, token, port, fixed }: Status): void {
  element("port").disabled = fixed;
  element("port").title = fixed ? "Set by agentic-tabs setup" : "";
  fill("name", name);
  fill("token", token);
  fill("port", String(port));
}

async function showCounts(withCopies: boolean): Promise<void> {
  const { tabs } = await readOpenTabs();
  setText("counts", tally(tabs, undefined));
  const given = withCopies ? await advice(false).catch(() => undefined) : undefined;
  if (given) setText("counts", tally(tabs, given.copyCount));
}

function report(error: unknown): void {
  setText("result", messageOf(error));
}

function onClick(id: string, work: () => Promise<unknown>): void {
  element(id).addEventListener("click", () => work().catch(report));
}

function onChange(id: string, read: (input: HTMLInputElement) => Change): void {
  element(id).addEventListener("change", () => {
    if (!element(id).reportValidity()) return;
    change(read(element(id))).then(show, report);
  });
}

async function openPanel(wish?: PanelIntent["wish"]): Promise<void> {
  const { id: windowId = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getLastFocused({
    windowTypes: ["normal"],
  });
  // The panel may take the focus, which closes the popup, so the wish goes first.
  if (wish) await chrome.storage.session.set({ intent: { windowId, wish } satisfies PanelIntent });
  await chrome.sidePanel.open({ windowId }).catch(async (error: unknown) => {
    await chrome.storage.session.remove("intent");
    throw new Error(`The side panel did not open, so use the dashboard. ${messageOf(error)}`);
  });
  close();
}

onChange("paused", (input) => ({ paused: input.checked }));
onChange("name", (input) => ({ name: input.value.trim() }));
onChange("port", (input) => ({ port: input.valueAsNumber }));
onClick("all-paused", () =>
  hub("pauseBrowsers", { paused: element("all-paused").checked })
    .then(status)
    .then(show),
);
onClick("tidy", () => openPanel("tidy"));
onClick("panel", () => openPanel());
onClick("waiting", () => openPanel());
onClick("stop", stopWork);
// The dashboard is the options page, so the browser shows its tab if one is open already.
onClick("dashboard", () => chrome.runtime.openOptionsPage());

onClick("undo", async () => {
  const last = shown?.overview?.undo;
  if (!last) return;
  undoing = true;
  element("undo").disabled = true;
  setText("result", "Undoing…");
  await undo(last).then((text) => setText("result", text), report);
  undoing = false;
  show(await status());
});

onClick("reveal", async () => {
  const hidden = element("token").type === "password";
  element("token").type = hidden ? "text" : "password";
  setText("reveal", hidden ? "Hide" : "Show");
});

onClick("copy", async () => {
  await navigator.clipboard.writeText(element("token").value);
  setText("result", "The token is copied.");
});

async function refresh(): Promise<void> {
  await status().then(show, report);
  setTimeout(refresh, shown?.overview ? REFRESH_MS : QUICK_REFRESH_MS);
}

guardClicks();
void refresh();
