/** Navigation, and answering the dialogs that stop a page. */

import { Fault } from "../../../errors/fault";
import { load as loadAgain } from "../../tabs/placeholder";
import { isAsleep } from "../../tabs/snapshot";
import type { Visit } from "../tab/visit";
import type { Step } from "./step";

/** The browser needs only a moment to say that a navigation has begun. */
const START_MS = 2_000;
/** A hung page never finishes attaching, and leaving it is the way out. */
const ATTACH_MS = 500;

/** Lets a background page draw frames, without which many apps never start. */
export async function runAsIfVisible(visit: Visit, tab: chrome.tabs.Tab): Promise<void> {
  const { debugger: link, waiters } = visit.session;
  if (visit.options.pageEvents || isAsleep(tab)) return;
  const painting = link.attach().then(() => link.keepPainting());
  await waiters.race(painting, ATTACH_MS, () => visit.isCancelled);
}

/** For a tab that has just been opened. */
export async function load(step: Step): Promise<void> {
  step.begin();
  const tab = await step.visit.tab();
  if (!tab.active) await runAsIfVisible(step.visit, tab);
}

async function go(step: Step, start: () => Promise<unknown>): Promise<void> {
  const { visit } = step;
  const { navigation } = visit.session;
  const tab = await visit.tab();
  visit.assertCanProceed();
  // Attached, the debugger sees the new page's requests and any "Leave site?" dialog.
  await runAsIfVisible(visit, tab);
  step.begin();
  const starts = navigation.starts;
  await start();
  await visit.until(() => navigation.starts !== starts, Math.max(visit.left, START_MS));
}

export function navigate(step: Step, url: string): Promise<void> {
  return go(step, () => chrome.tabs.update(step.visit.session.tabId, { url }));
}

export function reload(step: Step): Promise<void> {
  const { visit } = step;
  const { navigation, tabId } = visit.session;
  return go(step, async () => {
    const [commits, starts] = [navigation.commits(0), navigation.starts];
    await loadAgain(tabId);
    // Waking a tab starts two navigations, and the first is aborted.
    const failed = (): boolean => navigation.starts !== starts && navigation.error !== undefined;
    await visit.until(() => navigation.commits(0) !== commits || failed(), visit.left);
  });
}

/** `chrome.tabs.goBack` skips pages that nobody clicked in, which is most of an agent's. */
export function traverse(step: Step, delta: 1 | -1): Promise<void> {
  const { visit } = step;
  const link = visit.session.debugger;
  const nowhere = new Fault(
    "NOT_FOUND",
    `The tab has no ${delta < 0 ? "earlier" : "later"} web page.`,
  );
  return go(step, async () => {
    if (!link.attached) {
      const [top] = await visit.frames();
      if (!(await visit.call(top, "traverse", delta))) throw nowhere;
      return;
    }
    const { currentIndex, entries } = await visit.wait(
      visit.send("Page.getNavigationHistory", undefined),
    );
    const entry = entries[currentIndex + delta];
    if (!entry || !/^(https?:|about:blank$)/.test(entry.url)) throw nowhere;
    if (!visit.permits(entry.url))
      throw new Fault("DENIED", "That page is at a site that the person's rules deny.");
    await visit.wait(visit.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
  });
}

export async function answer(step: Step, accept: boolean, text: string | null): Promise<void> {
  const { visit } = step;
  const { debugger: link, waiters, navigation } = visit.session;
  await visit.tab();
  const { dialog } = link;
  if (!dialog) {
    throw new Fault(
      "NOT_FOUND",
      "No dialog is open, or it opened before an agent acted here and is the person's to answer.",
    );
  }
  if (accept && dialog.type === "print") {
    throw new Fault(
      "INVALID_ARGUMENT",
      "Only the person can work the browser's print window. Dismiss it, or ask them to print.",
    );
  }
  if (accept && !visit.permits(dialog.url)) {
    throw new Fault(
      "DENIED",
      "The dialog is from a site that the person's rules deny. Dismiss it.",
    );
  }
  step.begin();
  const starts = navigation.starts;
  const promptText = text ?? dialog.defaultPrompt;
  await visit.send("Page.handleJavaScriptDialog", { accept, promptText });
  await waiters.until(() => link.dialog !== dialog, START_MS);
  if (accept && dialog.type === "beforeunload")
    await visit.until(() => navigation.starts !== starts, START_MS);
}
