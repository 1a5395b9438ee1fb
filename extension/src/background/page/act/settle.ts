/** Waits for what an action caused: navigations, requests and changes to the document. */

import type { Request } from "../tab/network";
import { injectEngine, runInFrame } from "../tab/script";
import type { Visit } from "../tab/visit";
import { REACTION_MS } from "./pointer";
import { CHANGED, framesOf, lookAhead, pageSettled } from "./rest";
import type { Step } from "./step";

/** The longest wait for requests. Whatever is slower is for `wait_for`. */
const REQUESTS_MS = 2_000;
/** A click gets this long to load a page, even if finding its target used up the call's time. */
const NAVIGATION_MS = 10_000;
/** The browser hears of a navigation a moment after the page starts it. */
const NOTICE_MS = 500;
/** For something that has opened empty, or says that it is loading. */
const CONTENT_MS = 1_000;
const MAX_ROUNDS = 12;
const AWAITED = /^(xhr|fetch|script)$/;

export async function settle(step: Step): Promise<void> {
  const { visit, began, downloads } = step;
  if (!began) return;
  const { navigation, network } = visit.session;
  /** A page that polls asks for the same address again and again; once is enough. */
  const awaited = new Set<string>();
  const addressOf = ({ method, url }: Request): string => `${method} ${url.split("?")[0]}`;
  const newRequests = (): Request[] =>
    network.requests.filter(
      (request) =>
        request.order > began.requests &&
        AWAITED.test(request.kind) &&
        !awaited.has(addressOf(request)),
    );
  const loadingFrames = (): boolean =>
    [...navigation.pending.values()].some(({ since }) => since >= began.at);
  let stopAt = Date.now() + REQUESTS_MS;
  // An action that follows will wait for its own target, and report whatever came late.
  let awaitsReaction = step.reactionMs > 0 && !step.request.brief;
  let contentDueAt: number | undefined;

  for (let round = 0; round < MAX_ROUNDS; round++) {
    step.inert = false;
    const onFirstPage = (): boolean => round === 0 && navigation.starts === began.starts;
    const { ahead } = step;
    step.ahead = undefined;
    const { changed, mutated, hasNewContent, unfinished, inert, leaving } = navigation.pending.has(
      0,
    )
      ? CHANGED
      : await (ahead?.settled ?? pageSettled(step, onFirstPage() ? step.before?.top : undefined));
    step.mutated ||= mutated;
    if (leaving)
      await visit.until(() => navigation.starts !== began.starts || loadingFrames(), NOTICE_MS);
    // A page that was loading already is not this action's to wait for.
    if (navigation.pending.has(0) && (navigation.starts !== began.starts || !step.before)) {
      const limit = step.before ? Math.max(visit.left, NAVIGATION_MS) : visit.left;
      if (!(await arrival(step, limit))) {
        step.notes.push("The page is still loading.");
        return;
      }
      [stopAt, awaitsReaction] = [Date.now() + REQUESTS_MS, false];
      const top = !navigation.error && newRequests().length === 0 && visit.likelyTop;
      if (top) step.ahead = lookAhead(step, top, { watch: true });
      continue;
    }

    const caused = newRequests();
    for (const request of caused) awaited.add(addressOf(request));
    const downloading = (): boolean =>
      downloads.announced.size + downloads.ids.length > 0 && !downloads.finished;
    const busy = (): boolean =>
      caused.some(({ endedAt }) => !endedAt) || loadingFrames() || downloading();
    if (caused.length > 0 || busy()) {
      awaitsReaction = false;
      if (await visit.until(() => !busy() || navigation.pending.has(0), stopAt - Date.now()))
        continue;
      if (!downloading()) step.notes.push("A request that it started is still running.");
      return;
    }
    if (unfinished && step.before && navigation.starts === began.starts) {
      contentDueAt ??= Date.now() + CONTENT_MS;
      if (Date.now() >= contentDueAt) return;
      awaitsReaction = false;
      await nextReaction(step, contentDueAt - Date.now());
      continue;
    }
    // A field that only restyles itself as text goes in has its suggestions still to come.
    const reacted = step.typed && step.reactionMs > REACTION_MS ? hasNewContent : changed;
    const answered = reacted || navigation.starts !== began.starts || navigation.opened.length > 0;
    step.inert = inert && onFirstPage();
    if (answered || !awaitsReaction) {
      if (ahead?.starts === navigation.starts && !leaving) step.after = await ahead.after;
      return;
    }
    awaitsReaction = false;
    await nextReaction(step, step.reactionMs);
  }
}

/** The browser can drop events for listeners that are new, so the tab's status is asked too. */
async function arrival({ visit }: Step, ms: number): Promise<boolean> {
  const { navigation, tabId } = visit.session;
  const end = Date.now() + ms;
  await injectWhileParsing(visit, Math.min(NOTICE_MS, ms));
  while (Date.now() < end) {
    const slice = Math.min(NOTICE_MS, end - Date.now());
    if (await visit.until(() => !navigation.pending.has(0), slice)) return true;
    if ((await chrome.tabs.get(tabId)).status === "complete") navigation.stopped();
  }
  return !navigation.pending.has(0);
}

/** Otherwise the first call to the new page would take three trips. */
async function injectWhileParsing(visit: Visit, ms: number): Promise<void> {
  const { navigation, tabId, waiters } = visit.session;
  await visit.until(() => navigation.pending.get(0)?.committed !== false, ms);
  const top = navigation.pending.get(0)?.committed && visit.likelyTop;
  if (!top) return;
  const injected = injectEngine(tabId, top).catch(() => {});
  await waiters.race(injected, ms, () => visit.mustStop || navigation.top !== top);
}

async function nextReaction(step: Step, ms: number): Promise<void> {
  const { visit, downloads } = step;
  const { tabId, waiters, navigation, network, watching } = visit.session;
  const signs = (): string =>
    `${navigation.starts} ${navigation.opened} ${network.count} ${downloads.ids}`;
  const before = signs();
  const frames = watching[0] ? framesOf(step, watching[0]) : [];
  const change = Promise.race(
    frames.map((frame) => runInFrame(tabId, frame, "nextChange", [])),
  ).catch(() => {});
  await waiters.race(change, ms, () => visit.mustStop || signs() !== before);
}
