/** What the extension's pages and its worker say to each other. */

import type { ErrorCode, HubCalls, Overview, TabAdvice } from "../generated/protocol";

export interface Settings {
  version: 1;
  /** Names this profile to the hub. */
  id: string;
  name: string;
  token: string;
  port: number;
  paused: boolean;
  /** Set once a copy from a store has been let in. */
  hasConnected?: true;
}

export interface Pairing {
  token: string;
  port: number;
  /** The port comes from the pairing file, so the popup cannot change it. */
  fixed: boolean;
  nativeHost: boolean;
  /** The browser may start the hub. */
  autostart: boolean;
}

/** Why there is no connection. */
export type DisconnectReason = "noHub" | "wrongToken" | "fakeHub";

export type Change = Partial<Pick<Settings, "name" | "paused" | "port">>;

export type UiRequest =
  | { type: "status" }
  | { type: "change"; change: Change }
  | { type: "advice"; suggest: boolean }
  | { type: "stopWork" }
  | { type: "forgetFailure" }
  | {
      type: "call";
      method: keyof HubCalls;
      params: HubCalls[keyof HubCalls]["request"];
      /** Names work that every page shows, and can stop. */
      label?: string;
    };

export type Answer<T> = { value: T } | { error: string; code: ErrorCode };

/** Its tabs have the browser's own ids in place of keys. */
export type Advice = TabAdvice;

/** Something that the person has started, and that is still running. */
export interface Work {
  label: string;
  done: number;
  /** 0 until it is known. */
  total: number;
}

export interface Status extends Pairing, Pick<Settings, "id" | "name" | "paused"> {
  link: "connected" | DisconnectReason;
  /** The browser could not run the program that starts the hub. */
  cannotStartHub: boolean;
  /** Absent without a hub. Its tabs have the browser's own ids in place of keys. */
  overview?: Overview | undefined;
  /** How many calls await the person's approval. */
  waiting: number;
  work?: Work | undefined;
  /** Why the last choice in the context menu failed. */
  failure?: string | undefined;
}

/** What the side panel of a window is to do at once. It is left in `storage.session`. */
export interface PanelIntent {
  windowId: number;
  wish: "tidy" | "search";
}
