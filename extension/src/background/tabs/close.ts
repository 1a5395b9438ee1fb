/** Closes tabs, after checking that they are what the hub thinks they are. */

import { Fault, messageOf } from "../../fault";
import type { Closing, Edits, LeftOpen, TabAt, TabKey } from "../../generated/protocol";
import { whileAnswering } from "../deadline";
import type { Handlers } from "../handlers";
import { edit, editing } from "./edit";
import { idOf, keyOf } from "./keys";
import { isAsleep, urlOf } from "./snapshot";

const BATCH = 25;
const QUIET_MS = 3000;

type OpenTabs = Map<TabKey, chrome.tabs.Tab>;

async function allTabs(): Promise<OpenTabs> {
  return new Map((await chrome.tabs.query({})).map((tab) => [keyOf(tab.id), tab]));
}

function hasChanged({ target, keeper }: Closing, open: OpenTabs): boolean {
  const shows = ({ tab, url }: TabAt): boolean => {
    const now = open.get(tab);
    return now !== undefined && urlOf(now) === url;
  };
  return open.has(target.tab) && !(shows(target) && (keeper === null || shows(keeper)));
}

export const closeTabs: Handlers["closeTabs"] = editing(async ({ tabs, allOrNothing }) => {
  let open = await allTabs();
  if (allOrNothing && tabs.some((closing) => hasChanged(closing, open))) {
    const advice = "Nothing was closed. List the tabs again.";
    throw new Fault("TAB_CHANGED", `A tab has just gone to another URL. ${advice}`);
  }
  // Closing the very last tab would quit the browser, and undo with it.
  const closing = new Set(tabs.map(({ target }) => target.tab));
  if ([...open.keys()].every((key) => closing.has(key))) {
    await edit(() => chrome.tabs.create({ active: false }));
  }

  const changed = new Set<TabKey>();
  for (let start = 0; start < tabs.length; start += BATCH) {
    const removals: Promise<void>[] = [];
    for (const one of tabs.slice(start, start + BATCH)) {
      if (hasChanged(one, open)) changed.add(one.target.tab);
      else removals.push(remove(one.target.tab));
    }
    // One call a tab: a batch stops at a missing tab, and waits for ever on "Leave site?".
    await whileAnswering(QUIET_MS, removals);
    open = await allTabs();
  }
  return [...closing]
    .filter((tab) => open.has(tab))
    .map((tab): LeftOpen => ({ tab, reason: changed.has(tab) ? "changed" : "prompting" }));
});

function remove(tab: TabKey): Promise<void> {
  return edit(() => chrome.tabs.remove(idOf(tab))).catch((error: unknown) => {
    if (Fault.from(error).code !== "NOT_FOUND") throw error;
  });
}

export const checkEdits: Handlers["checkEdits"] = async ({ tabs }) => {
  const open = await allTabs();
  const answers = await whileAnswering(
    QUIET_MS,
    tabs.map((tab) => editsIn(open.get(tab))),
  );
  return answers.map((answer) => answer ?? "noAnswer");
};

async function editsIn(tab: chrome.tabs.Tab | undefined): Promise<Edits> {
  if (tab?.id === undefined || isAsleep(tab) || !/^https?:/.test(tab.url ?? "")) return "none";
  if (tab.frozen) return "noAnswer";
  try {
    const frames = await chrome.scripting.executeScript({
      target: { tabId: tab.id, allFrames: true },
      files: ["unsaved.js"],
      injectImmediately: true,
    });
    return frames.some(({ result }) => result === true) ? "unsaved" : "none";
  } catch (error) {
    if (/error page/.test(messageOf(error))) return "errorPage";
    return /gallery|No tab with id/.test(messageOf(error)) ? "none" : "noAnswer";
  }
}
