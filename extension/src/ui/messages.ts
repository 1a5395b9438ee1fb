/** The messages from the extension's pages to its worker. */

import type { Trouble } from "../background/handshake";
import type { Pairing, Settings } from "../background/settings";
import type { Outcome } from "../generated/protocol";

export type Change = Partial<Pick<Settings, "name" | "paused" | "port">>;

export type Ask =
  | { type: "status" }
  | { type: "change"; change: Change }
  | { type: "run"; command: string; args: object };

export type Answer<T> = { value: T } | { error: string };

export interface Status extends Pairing, Pick<Settings, "id" | "name" | "paused"> {
  link: "connected" | Trouble;
  agents: string[];
}

export async function ask<A extends Ask>(
  message: A,
): Promise<A extends { type: "run" } ? Outcome : Status> {
  const answer = await chrome.runtime.sendMessage(message);
  if ("error" in answer) throw new Error(answer.error);
  return answer.value;
}
