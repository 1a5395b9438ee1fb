/** Has the browser start the HTTP server or the hub, if `agentic-tabs setup` was asked for that. */

import { IS_FROM_STORE, pairing } from "./runtime/settings";

const HOST = "agentic_tabs.host";
const RETRY_MS = 15_000;
const ASK_AGAIN_MS = 5000;
/** A hub that has just left may be handing over to a newer one. */
const HAND_OVER_MS = 2000;

let port: chrome.runtime.Port | undefined;
let startedAt = 0;
let mayAskAt = 0;
let hostFailed = false;

/** The host lives as long as its port is open. */
function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connectNative(HOST);
  startedAt = Date.now();
  opened.onDisconnect.addListener(() => {
    // Reading the error keeps it off the extension's error page; `doctor` explains it.
    hostFailed = chrome.runtime.lastError !== undefined;
    if (port === opened) port = undefined;
  });
  return opened;
}

/** Called on every alarm, so that the HTTP server comes back. */
export async function keepNativeHost(): Promise<void> {
  if ((await pairing()).nativeHost && Date.now() - startedAt >= RETRY_MS) port ??= connect();
}

export async function askForHub(): Promise<void> {
  // `setup` cannot write to a store's copy, so that one just tries.
  if (Date.now() < mayAskAt || !(IS_FROM_STORE || (await pairing()).autostart)) return;
  mayAskAt = Date.now() + (hostFailed ? RETRY_MS : ASK_AGAIN_MS);
  port ??= connect();
  port.postMessage("hub");
}

/** Lets go of a host that has nothing more to do. The hub outlives it. */
export async function noteHubFound(lost: Promise<void>): Promise<void> {
  hostFailed = false;
  void lost.then(() => {
    mayAskAt = Date.now() + HAND_OVER_MS;
  });
  if ((await pairing()).nativeHost) return;
  port?.disconnect();
  port = undefined;
}

export function cannotStartHub(): boolean {
  return hostFailed;
}
