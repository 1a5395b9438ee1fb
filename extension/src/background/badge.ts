/** The toolbar badge. */

const ACTIVE_MS = 1500;

const GREEN = "#17753a";
const RED = "#b3261e";

const state = {
  paused: false,
  connected: false,
  active: false,
  added: false,
  waiting: 0,
  failure: "",
};
let quietTimer = 0;

function look(): [text: string, color: string, title: string] {
  if (state.failure) return ["!", RED, state.failure];
  if (state.paused) return ["II", "#8a5a00", "paused"];
  if (state.waiting > 0) return [String(state.waiting), RED, "an agent waits for your approval"];
  if (state.added) return ["✓", GREEN, "the page was added"];
  if (state.active) return ["•", GREEN, "an agent is at work"];
  return ["", GREEN, state.connected ? "connected" : "not connected"];
}

function draw(): void {
  const [text, color, title] = look();
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
  void chrome.action.setTitle({ title: `Agentic Tabs: ${title}` });
}

function set<K extends keyof typeof state>(key: K, value: (typeof state)[K]): void {
  if (state[key] === value) return;
  state[key] = value;
  draw();
}

export function showPaused(paused: boolean): void {
  state.paused = paused;
  draw();
}

export function showConnected(connected: boolean): void {
  set("connected", connected);
  if (!connected) showWaiting(0);
}

export function showWaiting(count: number): void {
  set("waiting", count);
}

export function waiting(): number {
  return state.waiting;
}

/** It stays until the person dismisses it. */
export function showFailure(failure: string): void {
  set("failure", failure);
}

export function failure(): string | undefined {
  return state.failure || undefined;
}

export function showAdded(): void {
  showFailure("");
  set("added", true);
  setTimeout(() => set("added", false), ACTIVE_MS);
}

export function showActivity(): void {
  set("active", true);
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => set("active", false), ACTIVE_MS);
}
