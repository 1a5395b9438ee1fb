/** Keeps one connection to the hub for as long as the worker lives. */

import { Fault } from "../errors/fault";
import { type HubCalls, PROTOCOL, type SetPaused } from "../generated/protocol";
import type { Change, DisconnectReason } from "../messages/types";
import { showConnected, showPaused } from "./badge";
import { serve } from "./handlers";
import { authenticate } from "./handshake";
import { askForHub, noteHubFound } from "./native-host";
import { quirksOf } from "./quirks";
import { within } from "./runtime/deadline";
import { sendChangesTo } from "./runtime/hub";
import { type Following, Peer } from "./runtime/peer";
import { changeSettings, IS_FROM_STORE, pairing, session, settings } from "./runtime/settings";
import { reportTabs } from "./sessions/recorder";
import { editsSettled } from "./tabs/edit";
import { reloadIfUpgraded } from "./upgrade";
import { sendNotificationsTo } from "./watch/notify";
import { stopScripts } from "./watch/scripts";

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 1000;

let peer: Peer | undefined;
let disconnectReason: DisconnectReason = "noHub";
let retryNow: () => void = () => {};

export async function stayConnected(): Promise<never> {
  for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 2, LAST_RETRY_MS)) {
    if (await connectOnce().catch(() => false)) delay = FIRST_RETRY_MS;
    await within(
      delay,
      new Promise<void>((resolve) => {
        retryNow = resolve;
      }),
    );
  }
}

/** Resolves when the connection has ended, to whether there was one. */
async function connectOnce(): Promise<boolean> {
  // A new hub must not plan around an edit that the last one left running.
  await editsSettled();
  const { port, token } = await pairing();
  const socket = await authenticate(port, token);
  if (typeof socket === "string") {
    // A hub turns away an id that it does not know before any token is tried.
    const isUnknown = IS_FROM_STORE && socket !== "wrongToken" && !(await settings()).hasConnected;
    disconnectReason = isUnknown ? "wrongToken" : socket;
    if (socket === "noHub") await askForHub();
    return false;
  }
  const fresh = new Peer(socket, (method, params, signal) =>
    method === "setPaused" ? change(params as SetPaused) : serve(method, params, signal),
  );
  disconnectReason = "noHub";
  try {
    await reloadIfUpgraded();
    await introduce(fresh);
    if (IS_FROM_STORE) await changeSettings({ hasConnected: true });
    peer = fresh;
    sendNotificationsTo(fresh);
    sendChangesTo(fresh);
    reportTabs();
    showConnected(true);
    void noteHubFound(fresh.closed);
    await fresh.closed;
    return true;
  } finally {
    fresh.close();
    peer = undefined;
    sendNotificationsTo(undefined);
    sendChangesTo(undefined);
    showConnected(false);
  }
}

/** Tells the hub who this browser is and whether it is paused. */
async function introduce(to: Peer | undefined = peer): Promise<void> {
  const { id, name, paused } = await settings();
  const { version } = chrome.runtime.getManifest();
  const quirks = quirksOf(navigator.userAgent, (await chrome.windows.getAll())[0]);
  const browser = { id, paused, quirks, session: await session };
  await to?.call("introduce", { name, version, protocol: PROTOCOL, browser }, 5000);
}

/** Changes this browser's settings, and lets the hub know. */
export async function change(wanted: Change): Promise<void> {
  showPaused((await changeSettings(wanted)).paused);
  if (wanted.paused) await stopScripts();
  if ("port" in wanted) reconnect();
  else await introduce().catch(reconnect);
}

function reconnect(): void {
  peer?.close();
  retryNow();
}

export function lastDisconnectReason(): DisconnectReason {
  return disconnectReason;
}

export function callHub<M extends keyof HubCalls>(
  method: M,
  params: HubCalls[M]["request"],
  deadlineMs: number,
  following?: Following,
): Promise<HubCalls[M]["reply"]> {
  if (!peer) return Promise.reject(new Fault("NOT_CONNECTED", "The hub is not connected."));
  return peer.call(method, params, deadlineMs, following);
}
