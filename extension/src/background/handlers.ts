/** Routes the hub's calls, behind the pause switch. */

import { Fault } from "../errors/fault";
import type { NoteMenus, NoteWaiting } from "../generated/protocol";
import { showActivity, showWaiting } from "./badge";
import { showMenus } from "./menus";
import { pageHandlers } from "./page/handlers";
import { readText } from "./page/read/text";
import type { Handlers } from "./runtime/calls";
import { refuseIfPaused } from "./runtime/pause";
import { recordTabs } from "./sessions/recorder";
import * as arrange from "./tabs/arrange";
import { closeBlank, closeTabs } from "./tabs/close";
import { discardTabs } from "./tabs/discard";
import { fileTabs, followProjects } from "./tabs/filing";
import { keysLoaded } from "./tabs/keys";
import { openTabs, openWindow } from "./tabs/open";
import { readUrls, snapshot } from "./tabs/snapshot";
import { checkWork } from "./tabs/work";
import { watchHandlers } from "./watch/handlers";
import { isPersonAtWork } from "./work";

const handlers: Omit<Handlers, "ping" | "noteWaiting" | "noteMenus" | "setPaused"> = {
  ...arrange,
  ...pageHandlers,
  ...watchHandlers,
  checkWork,
  closeBlank,
  closeTabs,
  discardTabs,
  fileTabs,
  followProjects,
  openTabs,
  openWindow,
  readText,
  readUrls,
  recordTabs,
  snapshot,
};

/** No agent asks for these, and some come all the time, so they leave the badge dark. */
const UNATTENDED = new Set([...Object.keys(watchHandlers), "followProjects", "recordTabs"]);

export async function serve(
  method: string,
  params: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  if (method === "ping") return null;
  if (method === "noteWaiting") return showWaiting((params as NoteWaiting).count);
  if (method === "noteMenus") return showMenus(params as NoteMenus);
  await refuseIfPaused();
  if (!Object.hasOwn(handlers, method)) {
    const advice = "Run `agentic-tabs setup` and reload it.";
    throw new Fault("COMMAND_FAILED", `The extension is too old for "${method}". ${advice}`);
  }
  await keysLoaded;
  if (!UNATTENDED.has(method) && !isPersonAtWork()) showActivity();
  const handler = handlers[method as keyof typeof handlers];
  return (handler as (request: unknown, signal: AbortSignal) => Promise<unknown>)(params, signal);
}
