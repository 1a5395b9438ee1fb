/** Closes tabs, after checking that they are what the hub thinks they are. */

import { Fault } from "../../errors/fault";
import {
  type Closing,
  type LeftOpen,
  type OpenReason,
  type TabAt,
  type TabKey,
  URL_PREFIX_CHARS,
} from "../../generated/protocol";
import type { Handlers } from "../runtime/calls";
import { whileAnswering } from "../runtime/deadline";
import { edit, editing } from "./edit";
import { idOf, keyOf } from "./keys";
import { sharedGroups } from "./shared";
import { isAsleep, urlOf } from "./snapshot";
import { reasonsToStay } from "./work";

const BATCH = 25;
const QUIET_MS = 3000;

type OpenTabs = Map<TabKey, chrome.tabs.Tab>;

const closingForHub = new Set<TabKey>();

/** Whether an operation has closed the tab, and so has it in the journal. Ask once, as it closes. */
export function wasClosedForHub(tab: TabKey): boolean {
  return closingForHub.delete(tab);
}

async function allTabs(): Promise<OpenTabs> {
  return new Map((await chrome.tabs.query({})).map((tab) => [keyOf(tab.id), tab]));
}

function hasChanged({ target, keeper }: Closing, open: OpenTabs): boolean {
  const shows = ({ tab, url }: TabAt): boolean => {
    const now = open.get(tab);
    return now !== undefined && urlOf(now).slice(0, URL_PREFIX_CHARS) === url;
  };
  return open.has(target.tab) && !(shows(target) && (keeper === null || shows(keeper)));
}

export const closeTabs: Handlers["closeTabs"] = editing(async ({ tabs, allOrNothing, thaw }) => {
  let open = await allTabs();
  if (allOrNothing && tabs.some((closing) => hasChanged(closing, open))) {
    const advice = "Nothing was closed. List the tabs again.";
    throw new Fault("TAB_CHANGED", `A tab has just gone to another URL. ${advice}`);
  }

  const staying = new Map<TabKey, OpenReason>();
  for (let start = 0; start < tabs.length; start += BATCH) {
    const batch = tabs.slice(start, start + BATCH);
    const awake = batch.flatMap(({ target: { tab }, check }) => {
      const now = open.get(tab);
      return check && now && !isAsleep(now) ? tab : [];
    });
    const [reasons, shared] = await Promise.all([reasonsToStay(awake, thaw), sharedGroups()]);
    // The check may have taken seconds.
    if (awake.length > 0) open = await allTabs();

    const going: TabKey[] = [];
    for (const closing of batch) {
      const { tab } = closing.target;
      let reason = reasons[awake.indexOf(tab)];
      if (hasChanged(closing, open)) reason = "changed";
      if (shared.has(open.get(tab)?.groupId ?? -1)) reason = "shared";
      if (reason) staying.set(tab, reason);
      else if (open.has(tab)) going.push(tab);
    }
    // Closing the very last tab would quit the browser, and undo with it.
    if (going.length === open.size) await edit(() => chrome.tabs.create({ active: false }));
    // One call a tab: a batch stops at a missing tab, and waits for ever on "Leave site?".
    const stopGuarding = keepForeground(open, going);
    await whileAnswering(QUIET_MS, going.map(remove)).finally(stopGuarding);
    open = await allTabs();
    for (const tab of going) if (open.has(tab)) closingForHub.delete(tab);
  }
  return tabs
    .map(({ target }) => target.tab)
    .filter((tab) => open.has(tab))
    .map((tab): LeftOpen => ({ tab, reason: staying.get(tab) ?? "prompting" }));
});

/** "Leave site?" brings its tab to the front. Until told to stop, this puts the person's back. */
function keepForeground(open: OpenTabs, going: TabKey[]): () => void {
  const fronts = new Map<number, number | undefined>();
  for (const [key, { active, windowId, id }] of open) {
    if (active && !going.includes(key)) fronts.set(windowId, id);
  }
  const onActivated = ({ tabId, windowId }: { tabId: number; windowId: number }): void => {
    const front = fronts.get(windowId);
    if (!going.includes(keyOf(tabId))) fronts.set(windowId, tabId);
    else if (front !== undefined) chrome.tabs.update(front, { active: true }).catch(() => {});
  };
  chrome.tabs.onActivated.addListener(onActivated);
  return () => chrome.tabs.onActivated.removeListener(onActivated);
}

function remove(tab: TabKey): Promise<void> {
  closingForHub.add(tab);
  return edit(() => chrome.tabs.remove(idOf(tab))).catch((error: unknown) => {
    closingForHub.delete(tab);
    if (Fault.from(error).code !== "NOT_FOUND") throw error;
  });
}

export const closeBlank: Handlers["closeBlank"] = ({ tab }, signal) => {
  const blank = { target: { tab, url: "about:blank" }, keeper: null, check: true };
  return closeTabs({ tabs: [blank], allOrNothing: false, thaw: false }, signal);
};
