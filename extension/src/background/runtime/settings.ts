/** What the extension remembers, and the pairing file that `agentic-tabs setup` writes. */

import { DEFAULT_BRIDGE_PORT, EXTENSION_ORIGIN } from "../../generated/protocol";
import type { Pairing, Settings } from "../../messages/types";
import { randomHex } from "./hex";

/** A store gives the extension another id, which the hub must be told of. */
export const IS_FROM_STORE = location.origin !== EXTENSION_ORIGIN;

let current: Promise<Settings> = load();

async function load(): Promise<Settings> {
  // Scripts injected into pages must not be able to read the token.
  await chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  const { settings } = await chrome.storage.local.get<{ settings?: Settings }>("settings");
  if (settings) return settings;
  return save({
    version: 1,
    id: randomHex(8),
    name: brand(),
    token: randomHex(32),
    port: DEFAULT_BRIDGE_PORT,
    paused: false,
  });
}

async function save(settings: Settings): Promise<Settings> {
  await chrome.storage.local.set({ settings });
  return settings;
}

function brand(): string {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } };
  const own = userAgentData?.brands.find(({ brand }) => !/Chromium|Not.A.Brand/.test(brand));
  return own?.brand.replace(/^(Google|Microsoft) /, "") ?? "Chromium";
}

export function settings(): Promise<Settings> {
  return current;
}

export function changeSettings(change: Partial<Settings>): Promise<Settings> {
  current = current.then((old) => {
    const next = { ...old, ...change };
    // A pause holds for this run even if the disk refuses it.
    return save(next).catch(() => next);
  });
  return current;
}

/** Read afresh each time, so that a rotated token needs no reload. */
export async function pairing(): Promise<Pairing> {
  const file: Partial<Pairing> = await fetch("/pairing.json", { cache: "no-store" })
    .then((response) => response.json())
    .catch(() => ({}));
  const own = await settings();
  return {
    token: file.token ?? own.token,
    port: file.port ?? own.port,
    fixed: "port" in file,
    nativeHost: file.nativeHost ?? false,
    autostart: file.autostart ?? false,
  };
}

/** Lasts until the browser quits, as tab ids do. */
export const session: Promise<string> = chrome.storage.session
  .get<{ session?: string }>("session")
  .then(async ({ session = randomHex(8) }) => {
    await chrome.storage.session.set({ session });
    return session;
  });
