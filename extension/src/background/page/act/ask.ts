/** Hands a tab to the person, and waits for them to say that they are done. */

import { Fault } from "../../../errors/fault";
import type { Reply } from "../../../page/act/banner";
import { refuseIfPaused } from "../../runtime/pause";
import { edit } from "../../tabs/edit";
import { isAsleep } from "../../tabs/snapshot";
import type { Frame } from "../outline/snapshot";
import { Gone, runInFrame } from "../tab/script";
import type { Visit } from "../tab/visit";
import type { Step } from "./step";

const POLL_MS = 200;
const ANSWER_MS = 2_000;

export async function askPerson(step: Step, message: string): Promise<void> {
  const { visit } = step;
  const { session } = visit;
  visit.assertCanProceed();
  // An error page cannot be read, and is what lies behind the browser's own sign-in prompt.
  await step.capturePage().catch((error: unknown) => {
    if (!(error instanceof Fault && error.code === "COMMAND_FAILED")) throw error;
  });
  step.begin();
  // Attached, the debugger would take the person's dialogs for the agent's to answer.
  if (!session.debugger.device) await session.debugger.detach();
  // Someone who is still at it may be fetching a code from another tab.
  if (session.asked?.message !== message) session.asked = { message, ...(await show(visit)) };
  const reply = await replyTo(visit, message);
  if (!reply) {
    throw new Fault(
      "TIMEOUT",
      "The person has not answered yet. Ask again in the same words to go on waiting.",
    );
  }
  await putBack(visit);
  if (reply === "declined") {
    throw new Fault("DENIED", "The person declined. Do not ask again; tell them what is left.");
  }
  step.notes.push("The person pressed Done.");
}

/** Returns the tab that was in front. */
async function show(visit: Visit): Promise<{ front: number | undefined }> {
  const { tabId } = visit.session;
  const { windowId } = await visit.tab();
  const [front] = await chrome.tabs.query({ active: true, windowId });
  await edit(() => chrome.tabs.update(tabId, { active: true }));
  await chrome.windows.update(windowId, { focused: true });
  return { front: front?.id };
}

async function putBack({ session }: Visit): Promise<void> {
  const front = session.asked?.front;
  session.asked = undefined;
  if (front === undefined) return;
  const [own, earlier] = await Promise.all(
    [session.tabId, front].map((id) => chrome.tabs.get(id).catch(() => undefined)),
  );
  if (own?.active && earlier && !isAsleep(earlier)) {
    await edit(() => chrome.tabs.update(front, { active: true }));
  }
}

/** The banner follows the person from page to page, except onto those that are out of bounds. */
async function replyTo(visit: Visit, message: string): Promise<Reply | undefined> {
  const { tabId, waiters } = visit.session;
  const id = crypto.randomUUID();
  const hasEnded = (): boolean => visit.isCancelled || visit.session.closed;
  let top: Frame | undefined;
  const look = async (): Promise<Reply | null> => {
    [top] = await visit.frames();
    return runInFrame(tabId, top, "showBanner", [id, message]);
  };
  try {
    do {
      await refuseIfPaused();
      const seen = await waiters.race(look(), ANSWER_MS, hasEnded).catch((error: unknown) => {
        if (!(error instanceof Fault || error instanceof Gone)) throw error;
      });
      if (seen?.value) return seen.value;
    } while (visit.left > 0 && !(await waiters.until(hasEnded, POLL_MS)));
    if (hasEnded()) visit.assertCanProceed();
    return undefined;
  } finally {
    const hiding = top && runInFrame(tabId, top, "hideBanner", []).catch(() => {});
    if (hiding) await waiters.race(hiding, ANSWER_MS);
  }
}
