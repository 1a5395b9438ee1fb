import type { Bounds, Group, Snapshot, Tab, TabKey } from "../../generated/protocol";
import { keyOf } from "./keys";
import { ownTabs } from "./own";

/** The page that a tab shows or is on its way to. */
export function urlOf(tab: chrome.tabs.Tab): string {
  return tab.pendingUrl || tab.url || "";
}

export function isAsleep(tab: chrome.tabs.Tab): boolean {
  return tab.discarded || tab.status === "unloaded";
}

export async function snapshot(): Promise<Snapshot<TabKey>> {
  const [windows, groups, front] = await Promise.all([
    chrome.windows.getAll({ populate: true, windowTypes: ["normal"] }),
    chrome.tabGroups.query({}),
    chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined),
  ]);
  const own = await ownTabs();
  const described = windows.map((window) => ({
    id: window.id ?? chrome.windows.WINDOW_ID_NONE,
    focused: window.id === front?.id,
    bounds: boundsOf(window),
    tabs: (window.tabs ?? []).filter(({ id }) => !own.has(id)).map(describeTab),
    groups: groups.filter((group) => group.windowId === window.id).map(describeGroup),
  }));
  // A window lingers for a moment after its last tab has left.
  return { windows: described.filter(({ tabs }) => tabs.length > 0).sort((a, b) => a.id - b.id) };
}

export function describeTab(tab: chrome.tabs.Tab): Tab<TabKey> {
  return {
    id: keyOf(tab.id),
    url: urlOf(tab),
    title: tab.title ?? "",
    group: tab.groupId === chrome.tabGroups.TAB_GROUP_ID_NONE ? null : tab.groupId,
    pinned: tab.pinned,
    active: tab.active,
    audible: tab.audible ?? false,
    muted: tab.mutedInfo?.muted ?? false,
    asleep: isAsleep(tab),
    loading: !isAsleep(tab) && (tab.status === "loading" || Boolean(tab.pendingUrl)),
    lastUsed: Math.max(0, Math.floor((tab.lastAccessed ?? 0) / 1000)),
  };
}

function describeGroup({ id, title = "", color, collapsed }: chrome.tabGroups.TabGroup): Group {
  return { id, style: { title, color, collapsed } };
}

function boundsOf({ left, top, width, height, state }: chrome.windows.Window): Bounds | null {
  if (left === undefined || top === undefined || !width || !height) return null;
  const shown = state === "minimized" || state === "maximized" ? state : "normal";
  return { left, top, width, height, state: shown };
}
