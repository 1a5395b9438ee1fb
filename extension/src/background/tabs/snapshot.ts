import {
  type Bounds,
  type Group,
  type ReadUrls,
  type Strips,
  type Tab,
  type TabFacts,
  type TabKey,
  URL_PREFIX_CHARS,
} from "../../generated/protocol";
import { pageUrl } from "../../text/placeholder-url";
import { idOf, keyOf } from "./keys";
import { movesNoted } from "./moves";
import { notedFacts } from "./notes";
import { isPlaceholder } from "./placeholder";
import { answeredPost, postPagesLoaded } from "./post-pages";
import { canSplit, splitsOf } from "./splits";
import { temporaryTabs } from "./temporary";

/** The page that a tab shows, is on its way to, or stands for. */
export function urlOf(tab: chrome.tabs.Tab): string {
  return pageUrl(tab.pendingUrl || tab.url || "");
}

export function isAsleep(tab: chrome.tabs.Tab): boolean {
  return tab.discarded || tab.status === "unloaded" || isPlaceholder(tab);
}

export async function snapshot(): Promise<Strips> {
  await movesNoted();
  const [windows, groups, front] = await Promise.all([
    chrome.windows.getAll({ populate: true, windowTypes: ["normal"] }),
    chrome.tabGroups.query({}),
    chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined),
  ]);
  const [own] = await Promise.all([temporaryTabs(), postPagesLoaded]);
  const tabsOf = ({ tabs = [] }: chrome.windows.Window): chrome.tabs.Tab[] =>
    tabs.filter(({ id }) => !own.has(id));
  const described = windows.map((window) => ({
    id: window.id ?? chrome.windows.WINDOW_ID_NONE,
    focused: window.id === front?.id,
    bounds: boundsOf(window),
    tabs: tabsOf(window).map(describeTab),
    groups: groups.filter((group) => group.windowId === window.id).map(describeGroup),
  }));
  return {
    // A window lingers for a moment after its last tab has left.
    windows: described.filter(({ tabs }) => tabs.length > 0).sort((a, b) => a.id - b.id),
    facts: factsOf(windows.flatMap(tabsOf), groups),
  };
}

export function readUrls({ tabs }: ReadUrls): Promise<string[]> {
  return Promise.all(tabs.map((key) => chrome.tabs.get(idOf(key)).then(urlOf, () => "")));
}

function factsOf(tabs: chrome.tabs.Tab[], groups: chrome.tabGroups.TabGroup[]): TabFacts {
  const keysOf = (test: (tab: chrome.tabs.Tab) => boolean): TabKey[] =>
    tabs.filter(test).map(({ id }) => keyOf(id));
  return {
    splits: splitsOf(tabs),
    canSplit: canSplit(),
    shared: groups.filter(({ shared }) => shared).map(({ id }) => id),
    frozen: keysOf((tab) => tab.frozen && !isAsleep(tab)),
    posted: keysOf((tab) => answeredPost(tab) === true),
    maybePosted: keysOf((tab) => answeredPost(tab) === undefined),
    cutUrls: keysOf((tab) => urlOf(tab).length > URL_PREFIX_CHARS),
    ...notedFacts(tabs),
  };
}

function describeTab(tab: chrome.tabs.Tab): Tab<TabKey> {
  return {
    id: keyOf(tab.id),
    url: urlOf(tab).slice(0, URL_PREFIX_CHARS),
    title: (tab.title ?? "").slice(0, URL_PREFIX_CHARS),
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
