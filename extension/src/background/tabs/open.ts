/** Opens windows and tabs in the background, and puts tabs to sleep. */

import { Fault, messageOf } from "../../fault";
import type { OpenedWindow, Opening, OpenWindow } from "../../generated/protocol";
import { within } from "../deadline";
import type { Handlers } from "../handlers";
import { edit, editing } from "./edit";
import { idOf, keyOf, replaced } from "./keys";

const LOAD_MS = 5000;

async function createWindow({ tab, bounds }: OpenWindow): Promise<OpenedWindow> {
  const seed = tab === null ? { url: "about:blank" } : { tabId: idOf(tab) };
  const create = (place: object): Promise<chrome.windows.Window | undefined> =>
    edit(() => chrome.windows.create({ ...seed, ...place, focused: false }));
  // Maximizing would take the focus, so such a window gets its size only.
  const { state, ...place } = bounds ?? { state: "normal" };
  const window = await create(place).catch((error: unknown) => {
    // The screen that it was on may be gone.
    if (/bounds/i.test(messageOf(error))) return create({});
    throw error;
  });
  if (window?.id === undefined) throw new Fault("COMMAND_FAILED", "No window opened.");
  if (state === "minimized") await chrome.windows.update(window.id, { state });
  return { window: window.id, tab: tab ?? keyOf(window.tabs?.[0]?.id) };
}

export const openWindow: Handlers["openWindow"] = editing(createWindow);

export const openTabs: Handlers["openTabs"] = editing(async ({ urls, window, sleep }) => {
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const windowId =
    (windows.find(({ id }) => id === window) ?? windows[0])?.id ??
    (await createWindow({ tab: null, bounds: null })).window;

  const openings: Opening[] = [];
  const settling: Promise<void>[] = [];
  for (const url of urls) {
    try {
      const { id } = await edit(() => chrome.tabs.create({ url, windowId, active: false }));
      openings.push({ opened: keyOf(id) });
      if (sleep && id !== undefined) settling.push(sleepOnceLoaded(id).catch(() => {}));
    } catch (error) {
      if (error instanceof Fault && openings.length === 0) throw error;
      openings.push({ refused: messageOf(error) });
    }
  }
  await Promise.all(settling);
  return openings;
});

/** A tab that is discarded before its page has begun to arrive forgets its URL. */
async function sleepOnceLoaded(id: number): Promise<void> {
  const tab = await loaded(id, LOAD_MS);
  if (tab.url && !tab.pendingUrl) await discard(id);
}

/** The tab once it has finished loading, or as it is after `ms`. */
export async function loaded(id: number, ms: number): Promise<chrome.tabs.Tab> {
  const done = Promise.withResolvers<void>();
  const listener = (changed: number, { status }: { status?: string }): void => {
    if (changed === id && status === "complete") done.resolve();
  };
  chrome.tabs.onUpdated.addListener(listener);
  try {
    if ((await chrome.tabs.get(id)).status !== "complete") await within(ms, done.promise);
    return await chrome.tabs.get(id);
  } finally {
    chrome.tabs.onUpdated.removeListener(listener);
  }
}

export async function discard(id: number): Promise<void> {
  const tab = await edit(() => chrome.tabs.discard(id));
  if (tab?.id !== undefined) replaced(tab.id, id);
}
