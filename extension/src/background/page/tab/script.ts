/** Calls the page engine in one frame, injecting it first if it is not there. */

import { classify, messageOf } from "../../../errors/chromium";
import { Fault } from "../../../errors/fault";
import type { Answer, Engine } from "../../../page/engine";
import type { Frame } from "../outline/snapshot";
import { SIGN_IN_NEEDED, wasChallenged } from "./challenge";

export type Method = keyof Engine;
export type Result<M extends Method> = Awaited<ReturnType<Engine[M]>>;

/** The element or its document went away. A fresh look at the page may find its successor. */
export class Gone extends Error {}

function relay(method: Method, args: string): Promise<string> | "absent" {
  const engine = globalThis.agenticTabsEngine;
  return typeof engine === "function" ? engine(method, args) : "absent";
}

/** Has no deadline of its own: on a hung page it never resolves. */
export async function runInFrame<M extends Method>(
  tabId: number,
  frame: Frame,
  method: M,
  args: Parameters<Engine[M]>,
): Promise<Result<M>> {
  // The document is named, so that a navigation cannot slip another site under the call.
  const where = { target: { tabId, documentIds: [frame.documentId] }, injectImmediately: true };
  const call = async (): Promise<string | undefined> => {
    const payload: [Method, string] = [method, JSON.stringify(args)];
    const [injection] = await chrome.scripting.executeScript({
      ...where,
      func: relay,
      args: payload,
    });
    // For a document in the back-forward cache, the browser runs it in the one that took its place.
    return injection?.documentId === frame.documentId ? injection.result : undefined;
  };
  let text: string | undefined;
  try {
    text = await call();
    if (text === "absent") {
      await chrome.scripting.executeScript({ ...where, files: ["engine.js"] });
      text = await call();
    }
  } catch (error) {
    throw explain(error, tabId);
  }
  if (!text || text === "absent") throw new Gone();
  const answer: Answer<Result<M>> = JSON.parse(text);
  if ("detached" in answer) throw new Gone();
  if ("error" in answer) throw new Fault("COMMAND_FAILED", `The page failed: ${answer.error}`);
  return answer.value;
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
