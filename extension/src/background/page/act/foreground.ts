/**
 * Gives the person their tab back when a page that an agent drives takes the foreground.
 *
 * A link is opened in the background to begin with. `window.open` and the "Leave site?" dialog
 * cannot be kept there, so they are undone.
 */

import type { Visit } from "../tab/visit";

/** Returns the function that stops guarding, once any undoing is over. */
export function guardForeground(visit: Visit): () => Promise<void> {
  const { tabId } = visit.session;
  // The browser answers in order, so these tell of the time before any input.
  const before = Promise.all([
    chrome.tabs.query({ active: true }),
    chrome.windows.getLastFocused(),
  ]);
  before.catch(() => {});
  let undoing: Promise<unknown> = Promise.resolve();
  const undo = async (openedId: number): Promise<void> => {
    const [actives, window] = await before;
    const opened = await chrome.tabs.get(openedId);
    const earlier = actives.find(({ windowId }) => windowId === opened.windowId);
    if (opened.active && earlier?.id !== undefined)
      await chrome.tabs.update(earlier.id, { active: true });
    if (
      window.focused &&
      window.id !== undefined &&
      opened.active &&
      opened.windowId !== window.id
    ) {
      await chrome.windows.update(window.id, { focused: true });
    }
  };
  const onOpened = (details: { sourceTabId: number; tabId: number }): void => {
    if (details.sourceTabId === tabId) undoing = Promise.allSettled([undoing, undo(details.tabId)]);
  };
  chrome.webNavigation.onCreatedNavigationTarget.addListener(onOpened);
  return async () => {
    chrome.webNavigation.onCreatedNavigationTarget.removeListener(onOpened);
    const [actives] = await before;
    const wasBehind = !actives.some(({ id }) => id === tabId);
    if (wasBehind && visit.session.debugger.dialog?.type === "beforeunload") {
      undoing = Promise.allSettled([undoing, undo(tabId)]);
    }
    await undoing;
  };
}
