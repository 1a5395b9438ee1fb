/** Remembers which agent opened a tab, and tells whether the person has since made it theirs. */

import type { AgentTab, ListOpened, MarkOpened } from "../../generated/protocol";
import { idOf, keyOf } from "../tabs/keys";

const PREFIX = "opened:";

interface Mark {
  agent: string;
  lastAccessed: number | undefined;
  groupId: number;
}

export async function markOpened({ tab: key, agent }: MarkOpened): Promise<void> {
  const { lastAccessed, groupId, active } = await chrome.tabs.get(idOf(key));
  // A tab that opens in front is there for the person.
  const mark: Mark = { agent, groupId, lastAccessed: active ? undefined : lastAccessed };
  await chrome.storage.session.set({ [PREFIX + key]: mark });
}

export async function listOpened({ agent }: ListOpened): Promise<AgentTab[]> {
  const [items, tabs] = await Promise.all([
    chrome.storage.session.get<Record<string, Mark>>(null),
    chrome.tabs.query({}),
  ]);
  const open = new Set(tabs.map(({ id }) => PREFIX + keyOf(id)));
  const stale = Object.keys(items).filter((name) => name.startsWith(PREFIX) && !open.has(name));
  await chrome.storage.session.remove(stale);
  return tabs.flatMap(({ id, lastAccessed, groupId, active, pinned }) => {
    const mark = items[PREFIX + keyOf(id)];
    if (mark?.agent !== agent) return [];
    const seen = active || Math.abs((lastAccessed ?? 0) - (mark.lastAccessed ?? 0)) > 1;
    return { tab: keyOf(id), takenOver: seen || pinned || groupId !== mark.groupId };
  });
}
