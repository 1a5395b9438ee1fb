/** The open tabs, straight from the browser, so that they show at once and without a hub. */

import { pageUrl } from "../text/placeholder-url";

export interface OpenTab {
  /** The browser's id, which is not the one that commands take. */
  id: number;
  windowId: number;
  groupId: number;
  title: string;
  url: string;
  pinned: boolean;
  active: boolean;
  usedAt: number;
}

export interface OpenTabs {
  tabs: OpenTab[];
  groups: chrome.tabGroups.TabGroup[];
}

/** The extension's own pages are left out, as they are from plans. */
export async function readOpenTabs(): Promise<OpenTabs> {
  const [all, groups] = await Promise.all([
    chrome.tabs.query({ windowType: "normal" }),
    chrome.tabGroups.query({}),
  ]);
  const tabs = all.flatMap(({ id, windowId, groupId, pinned, active, ...tab }) => {
    const url = pageUrl(tab.pendingUrl || tab.url || "");
    if (id === undefined || url.startsWith(location.origin)) return [];
    const usedAt = tab.lastAccessed ?? 0;
    return { id, windowId, groupId, pinned, active, url, usedAt, title: tab.title || url };
  });
  return { tabs, groups };
}

export function onTabsChanged(listener: () => void): void {
  const { tabs, tabGroups } = chrome;
  const events = [
    ...[tabs.onCreated, tabs.onRemoved, tabs.onMoved, tabs.onAttached, tabs.onReplaced],
    ...[tabs.onActivated, tabs.onUpdated, tabGroups.onUpdated, tabGroups.onMoved],
  ];
  for (const event of events) event.addListener(listener);
}

export async function goTo({ id, windowId }: OpenTab): Promise<void> {
  await chrome.tabs.update(id, { active: true });
  await chrome.windows.update(windowId, { focused: true });
}
