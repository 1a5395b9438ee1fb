/** Knows which tabs a server has asked to sign in through the browser's own prompt. */

import { classify } from "../../../errors/chromium";

const MAX_TABS = 100;

const challenged = new Set<number>();

export const SIGN_IN_NEEDED =
  "The site asks for a user name and password in the browser's own prompt. " +
  "The person must sign in; ask_person shows them the tab.";

export function followChallenges(): void {
  const pages: chrome.webRequest.RequestFilter = {
    urls: ["http://*/*", "https://*/*"],
    types: ["main_frame"],
  };
  const note = ({ tabId }: { tabId: number }): undefined => {
    if (challenged.size >= MAX_TABS) challenged.clear();
    challenged.add(tabId);
  };
  chrome.webRequest.onBeforeRequest.addListener(
    ({ tabId }) => void challenged.delete(tabId),
    pages,
  );
  chrome.webRequest.onAuthRequired.addListener(note, pages);
  // The browser reports no requests in its first moments, but it does report how a load ended.
  chrome.webNavigation.onErrorOccurred.addListener((details) => {
    if (details.frameId !== 0) return;
    const kind = classify(details.error);
    if (kind === "signIn") note(details);
    else if (kind !== "aborted" && kind !== "errorStatus") challenged.delete(details.tabId);
  });
}

/** Whether that happened since the tab last began to load a page. */
export function wasChallenged(tabId: number): boolean {
  return challenged.has(tabId);
}
