/** Reads a page's text. */

import { classify } from "../../errors/chromium";
import { Fault } from "../../errors/fault";
import type { PageText, ReadText, Sites } from "../../generated/protocol";
import { LIST_CHARS, MAX_TEXT_CHARS } from "../../page/scan/huge";
import type { FrameContent } from "../../page/text";
import { head } from "../../text/strings";
import { within } from "../runtime/deadline";
import { discardAgain } from "./discard";
import { idOf } from "./keys";
import { loaded } from "./loading";
import { pdfPages } from "./pdf";
import { load } from "./placeholder";
import { partitionFrames, permits } from "./sites";
import { isAsleep } from "./snapshot";
import { thawTab } from "./thaw";

interface Frame {
  frameId: number;
  documentId: string;
}

const WAKE_MS = 10_000;
const COMMIT_MS = 3000;
const READ_MS = 5000;
const ALL_ROWS_MS = 12_000;
const FRAMES_MS = 1500;

export interface TabText extends Pick<PageText, "title" | "stillAwake"> {
  frames: FrameContent[];
}

/** Reads a tab, which it wakes first and unloads again if the call says so. */
export async function readTab(call: ReadText): Promise<TabText> {
  const before = await chrome.tabs.get(idOf(call.tab));
  const reading = wake(before, call).then(({ title = "" }) =>
    readFrames(call).then((frames) => ({ title, frames })),
  );
  if (!(call.wake && call.sleepAfter && isAsleep(before))) {
    return { ...(await reading), stillAwake: null };
  }
  // A page that could not be read goes back to sleep too.
  await reading.catch(() => {});
  const stillAwake = await discardAgain(call.tab, before.lastAccessed, call.thaw);
  return { ...(await reading), stillAwake: stillAwake ?? null };
}

async function wake(tab: chrome.tabs.Tab, call: ReadText): Promise<chrome.tabs.Tab> {
  const { tab: key, thaw } = call;
  if ((isAsleep(tab) || tab.frozen) && !call.wake) {
    throw new Fault("TAB_ASLEEP", "The tab is asleep or frozen. Pass wake: true to read it.");
  }
  if (isAsleep(tab)) {
    await load(idOf(key));
    return loaded(idOf(key), WAKE_MS);
  }
  if (!tab.frozen) return tab.status === "loading" ? loaded(idOf(key), COMMIT_MS) : tab;
  if (thaw && (await thawTab(idOf(key)))) return tab;
  const why = "Thawing it takes the debugger, which is off or was refused";
  throw new Fault("TAB_ASLEEP", `The tab is frozen. ${why}. Ask the person to show it.`);
}

/** Only a page with a huge list is read twice, and only if the start of that list will not do. */
async function readTop({ tab, query, enough }: ReadText): ReturnType<typeof read> {
  const target = { tabId: idOf(tab) };
  const top = await within(READ_MS, read(target));
  if (!top?.abridged || (!query && enough < LIST_CHARS / 2)) return top;
  const func = (): void => {
    globalThis.agenticTabsWantsAll = true;
  };
  const all = chrome.scripting.executeScript({ target, func, injectImmediately: true });
  return within(
    ALL_ROWS_MS,
    all.then(() => read(target)),
  );
}

async function readFrames(call: ReadText): Promise<FrameContent[]> {
  const { tab: key, sites } = call;
  const top = await readTop(call);
  if (!top) {
    const why = "It may be hung or showing a dialog";
    throw new Fault("TIMEOUT", `The page did not answer. ${why}; look at it, then retry.`);
  }
  // The tab was redirected since the hub saw it. The hub refuses it by this URL.
  if (!permits(sites, top.url)) return [{ url: top.url, text: "", headings: [], hasFrames: false }];
  if (top.pdf) {
    const pages = await pdfPages(idOf(key), top.documentId);
    const text = pages.flatMap(({ heading, lines }) => [heading, ...lines]).join("\n");
    return [
      { ...top, text: head(text, MAX_TEXT_CHARS), headings: pages.map(({ heading }) => heading) },
    ];
  }
  return [top, ...(top.hasFrames ? await readChildren(idOf(key), top.documentId, sites) : [])];
}

async function readChildren(
  tabId: number,
  topDocument: string,
  sites: Sites[],
): Promise<FrameContent[]> {
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const live = all.filter((frame) => frame.documentLifecycle === "active");
  const top = live.find((frame) => frame.documentId === topDocument);
  if (!top) return [];
  const below = (parent: Frame): Frame[] => partitionFrames(sites, parent, live).allowed;
  const readAll = (frames: Frame[]): Promise<(FrameContent | undefined)[]> =>
    Promise.all(
      frames.map(({ documentId }) =>
        // A hung advertisement must not cost the page its text.
        within(FRAMES_MS, read({ tabId, documentIds: [documentId] })).catch(() => undefined),
      ),
    );
  const texts = await Promise.all([
    readAll(below(top)),
    blobFrames(tabId, sites).then((blobs) =>
      readAll(blobs.flatMap((blob) => [blob, ...below(blob)])),
    ),
  ]);
  // A blank frame reports the origin that wrote it, which may be another than its parent's.
  return texts.flat().flatMap((frame) => (frame && permits(sites, frame.url) ? [frame] : []));
}

/** The browser's list of frames omits `blob:` ones, so each must show that only allowed sites hold it. */
async function blobFrames(tabId: number, sites: Sites[]): Promise<Frame[]> {
  const func = (): string[] =>
    location.protocol === "blob:" ? [origin, ...location.ancestorOrigins] : [];
  const injection = { target: { tabId, allFrames: true }, func, injectImmediately: true };
  const frames = await within(FRAMES_MS, chrome.scripting.executeScript(injection)).catch(() => []);
  const isAllowed = (origin: string): boolean => origin !== "null" && permits(sites, origin);
  return (frames ?? []).filter(({ result }) => result?.length && result.every(isAllowed));
}

async function read(
  target: chrome.scripting.InjectionTarget,
): Promise<(FrameContent & { documentId: string }) | undefined> {
  const injection = { target, files: ["text.js"], injectImmediately: true };
  const [frame] = await chrome.scripting.executeScript(injection).catch((error: unknown) => {
    const kind = classify(error);
    if (kind === "errorPage") {
      throw new Fault("COMMAND_FAILED", "The page failed to load. Reload it, then retry.");
    }
    if (kind === "protected") {
      throw new Fault("PAGE_PROTECTED", "The browser does not let extensions read this page.");
    }
    throw error;
  });
  return frame?.result
    ? { ...(frame.result as FrameContent), documentId: frame.documentId }
    : undefined;
}
