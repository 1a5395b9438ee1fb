/** Calls the page engine in one frame, injecting it first if it is not there. */

import { classify, messageOf } from "../../../errors/chromium";
import { Fault } from "../../../errors/fault";
import type { Answer, Call, Engine } from "../../../page/engine";
import type { Frame } from "../outline/snapshot";
import { SIGN_IN_NEEDED, wasChallenged } from "./challenge";

export type Method = keyof Engine;
export type Result<M extends Method> = Awaited<ReturnType<Engine[M]>>;

/** The element or its document went away. A fresh look at the page may find its successor. */
export class Gone extends Error {}

function relay(calls: string): Promise<string> | "absent" {
  const engine = globalThis.agenticTabsEngine;
  return typeof engine === "function" ? engine(calls) : "absent";
}

function targetOf(
  tabId: number,
  { documentId }: Frame,
): { target: chrome.scripting.InjectionTarget; injectImmediately: true } {
  // The document is named, so that a navigation cannot slip another site under the call.
  return { target: { tabId, documentIds: [documentId] }, injectImmediately: true };
}

export async function injectEngine(tabId: number, frame: Frame): Promise<void> {
  await chrome.scripting.executeScript({ ...targetOf(tabId, frame), files: ["engine.js"] });
}

/** Has no deadline of its own: on a hung page it never resolves. */
async function send(tabId: number, frame: Frame, calls: Call[]): Promise<Answer<unknown>[]> {
  const attempt = async (): Promise<string | undefined> => {
    const [injection] = await chrome.scripting.executeScript({
      ...targetOf(tabId, frame),
      func: relay,
      args: [JSON.stringify(calls)],
    });
    // For a document in the back-forward cache, the browser runs it in the one that took its place.
    return injection?.documentId === frame.documentId ? injection.result : undefined;
  };
  let text: string | undefined;
  try {
    text = await attempt();
    if (text === "absent") {
      await injectEngine(tabId, frame);
      text = await attempt();
    }
  } catch (error) {
    throw explain(error, tabId);
  }
  if (!text || text === "absent") throw new Gone();
  return JSON.parse(text);
}

function resultOf<M extends Method>(answer: Answer<unknown> | undefined): Result<M> {
  if (!answer || "detached" in answer) throw new Gone();
  if ("error" in answer) throw new Fault("COMMAND_FAILED", `The page failed: ${answer.error}`);
  return answer.value as Result<M>;
}

export async function runInFrame<M extends Method>(
  tabId: number,
  frame: Frame,
  method: M,
  args: Parameters<Engine[M]>,
): Promise<Result<M>> {
  const [answer] = await send(tabId, frame, [[method, args]]);
  return resultOf<M>(answer);
}

/** Calls that are made with no `await` between them share one trip, and run in turn. */
export class Trips {
  readonly #waiting = new Map<string, { calls: Call[]; answers: Promise<Answer<unknown>[]> }>();

  constructor(private readonly tabId: number) {}

  async run<M extends Method>(
    frame: Frame,
    method: M,
    args: Parameters<Engine[M]>,
  ): Promise<Result<M>> {
    let trip = this.#waiting.get(frame.documentId);
    if (!trip) {
      const calls: Call[] = [];
      const answers = Promise.resolve().then(() => {
        this.#waiting.delete(frame.documentId);
        return send(this.tabId, frame, calls);
      });
      trip = { calls, answers };
      this.#waiting.set(frame.documentId, trip);
    }
    const place = trip.calls.push([method, args]) - 1;
    return resultOf<M>((await trip.answers)[place]);
  }
}

function explain(error: unknown, tabId: number): Error {
  const kind = classify(error);
  if (kind === "errorPage" && wasChallenged(tabId))
    return new Fault("COMMAND_FAILED", SIGN_IN_NEEDED);
  if (kind === "errorPage") {
    return new Fault(
      "COMMAND_FAILED",
      "The browser shows its error page. The site may be down or the address wrong; retry later.",
    );
  }
  if (kind === "protected") {
    return new Fault(
      "PAGE_PROTECTED",
      "The browser lets no extension into this page. Use another tab.",
    );
  }
  return new Gone(messageOf(error));
}
