/** Asks the page itself when it has come to rest. */

import type { Settled } from "../../../page/dom/activity";
import type { Frame } from "../outline/snapshot";
import { type CaptureOptions, capture, fromChild } from "../tab/capture";
import { Gone } from "../tab/script";
import type { Ahead, Step } from "./step";

/** For a frame that cannot be asked. */
export const CHANGED: Settled = {
  ...{ changed: true, mutated: false, hasNewContent: true },
  ...{ unfinished: false, inert: false, leaving: false },
};

/** Only the top frame and the one acted in: others may be advertisements that never rest. */
export function framesOf(step: Step, top: Frame): Frame[] {
  return step.frame && step.frame.frameId !== 0 ? [top, step.frame] : [top];
}

/** `knownTop` saves a lookup while the top frame cannot have changed. */
export async function pageSettled(step: Step, knownTop: Frame | undefined): Promise<Settled> {
  const { visit } = step;
  const { navigation } = visit.session;
  if (navigation.error) return CHANGED;
  const { brief } = step.request;
  const waitFor = {
    firstFrame: step.reactionMs > 0 || !(brief || step.typed),
    transitions: !brief,
  };
  try {
    const top = knownTop ?? visit.likelyTop ?? (await visit.frames())[0];
    if (top.url === "about:blank") return CHANGED;
    const reports = await Promise.all(
      framesOf(step, top).map(async (frame) => {
        const report = visit.call(frame, "settled", waitFor);
        return frame === top ? report : ((await fromChild(visit, report)) ?? CHANGED);
      }),
    );
    return {
      changed: reports.some((r) => r.changed),
      mutated: reports.some((r) => r.mutated),
      hasNewContent: reports.some((r) => r.hasNewContent),
      unfinished: reports.some((r) => r.unfinished),
      inert: reports.every((r) => r.inert),
      leaving: reports.some((r) => r.leaving),
    };
  } catch (error) {
    if (error instanceof Gone) return { ...CHANGED, leaving: true };
    throw error;
  }
}

/** Follows the call that ends an action's last input, without waiting for its answer. */
export async function askAhead(step: Step, scan: CaptureOptions | undefined): Promise<void> {
  // In a trip of its own, or that answer would be lost if the page left while it settled.
  await Promise.resolve();
  const { visit, before, began } = step;
  const { navigation } = visit.session;
  if (!before || navigation.starts !== began?.starts || navigation.pending.has(0)) return;
  step.ahead = lookAhead(step, before.top, before.frames.length === 1 ? scan : undefined);
}

/** Waits for the page to rest, and scans it in the same trip in case nothing else is to come. */
export function lookAhead(step: Step, top: Frame, scan: CaptureOptions | undefined): Ahead {
  const { visit } = step;
  const settled = pageSettled(step, top);
  settled.catch(() => {});
  const after = scan && visit.likelyTop && capture(visit, scan).catch(() => undefined);
  return { settled, after, starts: visit.session.navigation.starts };
}
