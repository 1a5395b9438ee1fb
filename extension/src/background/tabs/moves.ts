/**
 * Notices the tabs that the person moves by hand. Events only prompt a look: closing, restoring and
 * moving a whole group fire the same ones, so a move is told from where the tabs have come to rest.
 */

import type { TabKey } from "../../generated/protocol";
import { pageUrl } from "../../text/placeholder-url";
import { movedAlone } from "./hand-moves";
import { idOf, keyOf } from "./keys";
import { amendNote, NO_GROUP, noteOf, notesLoaded } from "./notes";
import { noteMove } from "./projects";
import { isInSplit } from "./splits";

/** A dragged tab joins each group that it passes over. */
const REST_MS = 1000;

/** The tabs that the extension or the browser is placing, each with how many calls do so. */
const busy = new Map<TabKey, number>();
/** The tabs that have changed their position or window. */
const shifted = new Set<TabKey>();
let timer: number | undefined;
let looking: Promise<void> = notesLoaded;

/** Runs `change`, after which the places of `keys` do not count as the person's choice. */
export async function notByHand<T>(keys: TabKey[], change: () => Promise<T>): Promise<T> {
  for (const key of keys) busy.set(key, (busy.get(key) ?? 0) + 1);
  try {
    return await change();
  } finally {
    void acceptPlaces(keys).finally(() => keys.forEach(release));
  }
}

function release(key: TabKey): void {
  const others = (busy.get(key) ?? 1) - 1;
  if (others > 0) busy.set(key, others);
  else busy.delete(key);
}

async function acceptPlaces(keys: TabKey[]): Promise<void> {
  const found = await Promise.all(keys.map((key) => chrome.tabs.get(idOf(key)).catch(() => {})));
  const tabs = found.filter((tab) => tab !== undefined);
  // Grouping one half of a split view takes the other along.
  const splits = new Set(tabs.filter(isInSplit).map(({ splitViewId }) => splitViewId));
  const all = splits.size > 0 ? await chrome.tabs.query({}) : [];
  await notesLoaded;
  for (const { id, groupId } of [...tabs, ...all.filter((tab) => splits.has(tab.splitViewId))]) {
    if (noteOf(keyOf(id))?.group !== groupId) amendNote(keyOf(id), { group: groupId });
  }
}

function lookSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => void movesNoted(), REST_MS);
}

/** Resolves once every move so far is in the notes. */
export function movesNoted(): Promise<void> {
  if (timer !== undefined) looking = looking.then(look).catch(() => {});
  clearTimeout(timer);
  timer = undefined;
  return looking;
}

async function look(): Promise<void> {
  const wasBusy = new Set(busy.keys());
  const tabs = (await chrome.tabs.query({ windowType: "normal" })).map((tab) => {
    const key = keyOf(tab.id);
    const noted = wasBusy.has(key) || busy.has(key) ? undefined : noteOf(key)?.group;
    return { tab, key, before: noted ?? tab.groupId, now: tab.groupId };
  });
  for (const { key, before, now } of tabs) {
    if (before !== now) amendNote(key, { group: now, filing: "over" });
    else if (now === NO_GROUP && shifted.has(key)) amendNote(key, { placedIn: now });
  }
  shifted.clear();
  // Pinning takes a tab out of its group, but says nothing against the project.
  for (const { tab, key, before, now } of movedAlone(tabs).filter(({ tab }) => !tab.pinned)) {
    amendNote(key, { placedIn: now });
    await noteMove(pageUrl(tab.pendingUrl || tab.url || ""), before, now);
  }
}

function onShifted(id: number): void {
  if (busy.has(keyOf(id))) return;
  shifted.add(keyOf(id));
  lookSoon();
}

export function followMoves(): void {
  // The browser may put a tab in a group as it opens: its opener's, or the one it was restored to.
  chrome.tabs.onCreated.addListener(({ id }) => void notByHand([keyOf(id)], async () => {}));
  chrome.tabs.onUpdated.addListener((id, { groupId }) => {
    if (groupId !== undefined && !busy.has(keyOf(id))) lookSoon();
  });
  chrome.tabs.onMoved.addListener(onShifted);
  chrome.tabs.onAttached.addListener(onShifted);
  // The last worker may have been stopped before it looked.
  lookSoon();
}
