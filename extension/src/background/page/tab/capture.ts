/** Scans every frame of a tab into one snapshot. */

import type { Line, Scan, SkimOptions } from "../../../page/scan/model";
import { pdfPages } from "../../tabs/pdf";
import { KeptSections } from "../outline/sections";
import { type Frame, type FrameScan, type Item, Snapshot } from "../outline/snapshot";
import { Gone } from "./script";
import type { Visit } from "./visit";

/** A hung advertisement must not hold up the page around it. */
const CHILD_MS = 1_500;
const MAX_RETRIES = 5;

/** The result of work in a child frame, or nothing if that fails or is slow. */
export async function fromChild<T>(visit: Visit, work: Promise<T>): Promise<T | undefined> {
  const done = await visit.session.waiters.race(
    work.catch(() => undefined),
    CHILD_MS,
    () => visit.isCancelled,
  );
  return done?.value;
}

/** The usable frames, each known to its parent by its element. */
export async function linkedFrames(visit: Visit): Promise<[Frame, ...Frame[]]> {
  const frames = await visit.frames();
  const { session } = visit;
  const known = session.linked;
  const link = async (child: Frame): Promise<void> => {
    const parent = frames.find((frame) => frame.frameId === child.parentFrameId);
    if (!parent || known.has(child.documentId)) return;
    const word = crypto.randomUUID();
    await visit.call(parent, "expectChild", word, child.frameId);
    await visit.call(child, "greetParent", word);
    await visit.call(parent, "childGreeted", child.frameId);
    known.add(child.documentId);
  };
  await Promise.all(frames.slice(1).map((child) => fromChild(visit, link(child))));
  session.linked = new Set(frames.map((frame) => frame.documentId).filter((id) => known.has(id)));
  return frames;
}

export function inEachFrame<T>(
  visit: Visit,
  frames: Frame[],
  work: (frame: Frame) => Promise<T>,
): Promise<(T | undefined)[]> {
  return Promise.all(
    frames.map((frame) => {
      if (frame.url === "about:blank" && frame.frameId === 0) return undefined;
      if (frame.frameId === 0) return work(frame);
      return visit.session.linked.has(frame.documentId) ? fromChild(visit, work(frame)) : undefined;
    }),
  );
}

export interface CaptureOptions {
  /** Marks the parts of this element as `inside`. */
  within?: Item;
  /** Has the frames count changes from now on. */
  watch?: boolean;
  /** Has the text of a PDF read, which can take seconds. */
  pdfs?: boolean;
  /** Lets a large page that has not been scanned leave out what is far from the view. */
  skim?: SkimOptions;
}

const sought = new WeakMap<Visit, string | true>();

/** Has this call's scans take in the rows of a huge list that have these words, or all of them. */
export function seek(visit: Visit, words: string | true): void {
  sought.set(visit, words);
}

/** No element stands behind a PDF's lines, so they have numbers that no element has. */
async function scanPdf(visit: Visit, frame: Frame): Promise<Scan> {
  const pages = await visit.wait(pdfPages(visit.session.tabId, frame.documentId));
  let node = 0;
  const lineOf = (text: string): Line => ({ parts: [{ node: --node, join: 0, text }] });
  const lines = pages.flatMap((page) => [
    { ...lineOf(page.heading), heading: 2 },
    ...page.lines.map(lineOf),
  ]);
  return { lines, secrets: [], cut: false };
}

export async function capture(visit: Visit, options: CaptureOptions = {}): Promise<Snapshot> {
  for (let retries = 0; ; retries++) {
    try {
      return await captureOnce(visit, options);
    } catch (error) {
      if (!(error instanceof Gone) || options.within || retries === MAX_RETRIES) throw error;
      const { navigation } = visit.session;
      const commits = navigation.commits(0);
      await visit.until(() => navigation.commits(0) !== commits, 20 * 3 ** retries);
    }
  }
}

/** A page that is being driven rarely gains a frame, so its scan need not wait for the list. */
function likelyOnlyFrame(visit: Visit): Frame | undefined {
  const top = visit.likelyTop;
  const [watched, child] = visit.session.watching;
  return child && watched?.documentId === top?.documentId ? undefined : top;
}

async function scanFrame(visit: Visit, frame: Frame, options: CaptureOptions): Promise<Scan> {
  const { session } = visit;
  const { within, watch = false } = options;
  const common = {
    within: within?.frame.documentId === frame.documentId ? within.node : undefined,
    watch,
    sought: sought.get(visit),
  };
  if (frame.frameId !== 0) return visit.call(frame, "scan", common);
  const earlier = session.sections?.documentId === frame.documentId ? session.sections : undefined;
  const shortcuts = { kept: earlier?.ids ?? [], skim: earlier ? undefined : options.skim };
  const scan = await visit.call(frame, "scan", { ...common, ...shortcuts });
  session.sections = scan.sections && new KeptSections(frame.documentId, scan, earlier);
  return session.sections?.scan ?? scan;
}

function unlessGone(error: unknown): undefined {
  if (!(error instanceof Gone)) throw error;
  return undefined;
}

async function scanFrames(
  visit: Visit,
  options: CaptureOptions,
): Promise<{ frames: [Frame, ...Frame[]]; scans: (Scan | undefined)[] }> {
  const guess = likelyOnlyFrame(visit);
  const early = guess && (await scanFrame(visit, guess, options).catch(unlessGone));
  // A tab makes up a title for a page that has none.
  if (guess && early?.sole?.url === guess.url && early.sole.title) {
    [visit.framed, visit.denied] = [early.sole, []];
    return { frames: [guess], scans: [early] };
  }
  const frames = await linkedFrames(visit);
  const isUsable =
    frames[0].documentId === guess?.documentId &&
    early?.lines.every(({ child }) => child === undefined);
  const scans = await inEachFrame(visit, frames, async (frame) =>
    isUsable && frame.frameId === 0 ? early : scanFrame(visit, frame, options),
  );
  return { frames, scans };
}

async function captureOnce(visit: Visit, options: CaptureOptions): Promise<Snapshot> {
  const commits = visit.session.navigation.commits(0);
  const { frames, scans } = await scanFrames(visit, options);
  for (const [at, frame] of frames.entries()) {
    if (!options.pdfs || !scans[at]?.pdf) continue;
    const text = scanPdf(visit, frame);
    // A PDF in a frame must not cost the page its text.
    scans[at] = at === 0 ? await text : ((await fromChild(visit, text)) ?? scans[at]);
  }
  visit.assertCanProceed();
  const { secrets } = visit.session;
  secrets.learn(scans.flatMap((scan) => scan?.secrets ?? []));
  const byFrame = new Map<number, FrameScan>(
    frames.map((frame, at) => [frame.frameId, { frame, scan: scans[at] ?? "not answering" }]),
  );
  const snapshot = new Snapshot(frames[0], byFrame, secrets.encodings);
  if (options.watch) [visit.session.watching, visit.session.watchedAt] = [snapshot.frames, commits];
  return snapshot;
}

/** Learns what the secret fields hold now, for calls that take no snapshot. */
export async function learnSecrets(visit: Visit): Promise<void> {
  const frames = await linkedFrames(visit);
  const values = await inEachFrame(visit, frames, (frame) => visit.call(frame, "secretValues"));
  visit.session.secrets.learn(values.flatMap((found) => found ?? []));
}
