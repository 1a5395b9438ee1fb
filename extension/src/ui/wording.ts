/** What the popup, the side panel and the dashboard all say. */

import type { Status } from "../messages/types";

export const ADD_AN_AGENT =
  "To let an AI agent work here too, run: agentic-tabs setup --client claude-code (or codex, cursor…), and restart that agent.";
export const PAUSED = "Nothing changes tabs until you resume.";

type Said = [headline: string, advice: string];

/** What the state of the connection is, and the one thing to do about it. */
export function describeLink({ link, autostart, cannotStartHub, overview }: Status): Said {
  switch (link) {
    case "connected":
      return overview?.brokenSettings
        ? ["Settings broken", `Nothing runs until they are mended. ${overview.brokenSettings}`]
        : ["Connected", ""];
    case "wrongToken":
      return ["Not paired", "Copy the popup's pairing token and run: agentic-tabs pair TOKEN"];
    case "fakeHub":
      return ["Port in use", "Another program has the bridge port. Run: agentic-tabs doctor"];
    case "noHub":
      if (!autostart) {
        const advice = "To have this browser start the hub, run: agentic-tabs setup --autostart";
        return ["Not connected", advice];
      }
      return cannotStartHub
        ? [
            "Not connected",
            "This browser cannot start the hub, as is usual with Snap and Flatpak. After each login, run: agentic-tabs status",
          ]
        : ["Starting", "If this takes more than a few seconds, run: agentic-tabs doctor"];
  }
}

export function describe(status: Status): Said {
  return status.paused ? ["Paused", PAUSED] : describeLink(status);
}

/** For the page's `data-state`. */
export function stateOf({ paused, link, overview }: Status): string {
  return paused ? "paused" : overview?.brokenSettings ? "broken" : link;
}

export function pauseLabel({ name, overview }: Status): string {
  return overview?.others.length ? `Pause agents in ${name} only` : "Pause all agents";
}

/** "1 tab", "2 tabs". */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

/** "40 tabs in 3 windows, 2 copies". Only the hub can count copies. */
export function tally(tabs: { windowId: number }[], copies: number | undefined): string {
  const windows = new Set(tabs.map(({ windowId }) => windowId)).size;
  const open = `${count(tabs.length, "tab")} in ${count(windows, "window")}`;
  if (copies === undefined) return open;
  return `${open}, ${copies === 0 ? "no copies" : count(copies, "copy", "copies")}`;
}
