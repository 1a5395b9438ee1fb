/** Knows which tabs a server has asked to sign in through the browser's own prompt. */

const MAX_TABS = 100;

const challenged = new Set<number>();

export const SIGN_IN_NEEDED =
  "The site asks for a user name and password in the browser's own prompt. " +
  "The person must sign in; ask_person shows them the tab.";

export function followChallenges(): void {
  chrome.webRequest.onAuthRequired.addListener(
    ({ tabId }) => {
      if (challenged.size >= MAX_TABS) challenged.clear();
      challenged.add(tabId);
      return undefined;
    },
    { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] },
  );
}

/** Whether that happened since the tab last began to load a page. */
export function wasChallenged(tabId: number): boolean {
  return challenged.has(tabId);
}

export function forgetChallenge(tabId: number): void {
  challenged.delete(tabId);
}
