/** Sends the messages of the extension's pages to its worker. */

import { Fault } from "../errors/fault";
import type { HubCalls, Undoable } from "../generated/protocol";
import type { Advice, Answer, Change, Status, UiRequest } from "../messages/types";

async function send<T>(message: UiRequest): Promise<T> {
  const answer: Answer<T> = await chrome.runtime.sendMessage(message);
  if ("error" in answer) throw new Fault(answer.code, answer.error);
  return answer.value;
}

export function status(): Promise<Status> {
  return send({ type: "status" });
}

export function change(change: Change): Promise<Status> {
  return send({ type: "change", change });
}

export function advice(suggest: boolean): Promise<Advice> {
  return send({ type: "advice", suggest });
}

export function stopWork(): Promise<void> {
  return send({ type: "stopWork" });
}

export function forgetFailure(): Promise<void> {
  return send({ type: "forgetFailure" });
}

/** With a `label`, the call shows its progress and can be stopped. */
export function hub<M extends keyof HubCalls>(
  method: M,
  params: HubCalls[M]["request"],
  label?: string,
): Promise<HubCalls[M]["reply"]> {
  return send({ type: "call", method, params, label });
}

/** Runs a command of the catalog as the person, and gives its structured result. */
export async function run<T>(command: string, args: object, label?: string): Promise<T> {
  return (await hub("run", { command, args }, label)).data as T;
}

/** Runs a command of the catalog as the person, and says what came of it. */
export function perform(label: string, command: string, args: object): Promise<string> {
  return hub("perform", { command, args }, label);
}

/** Takes back what the person was shown, even if an agent has acted since. */
export function undo({ operation }: Undoable): Promise<string> {
  return perform("Undoing", "undo", { operationId: operation, wholeCall: true });
}
