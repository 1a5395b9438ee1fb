/** The toolbar badge: paused, waiting for the person, at work, or nothing. */

const ACTIVE_MS = 1500;

const state = { paused: false, connected: false, active: false, waiting: 0 };
let quietTimer = 0;

function draw(): void {
  const [text, color, title] = state.paused
    ? ["II", "#8a5a00", "paused"]
    : state.waiting > 0
      ? [String(state.waiting), "#b3261e", "an agent waits for your approval"]
      : state.active
        ? ["•", "#17753a", "an agent is at work"]
        : ["", "#17753a", state.connected ? "connected" : "no agent is running"];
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

export function showActivity(): void {
  set("active", true);
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => set("active", false), ACTIVE_MS);
}
