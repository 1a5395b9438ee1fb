/** What the extension's own pages may ask of the worker. */

import { Fault } from "../errors/fault";
import type { Advice, Answer, Status, UiRequest } from "../messages/types";
import { failure, showFailure, waiting } from "./badge";
import { callHub, change, lastDisconnectReason } from "./connection";
import { cannotStartHub } from "./native-host";
import { Session } from "./page/tab/session";
import { IS_FROM_STORE, pairing, settings } from "./runtime/settings";
import { idOf } from "./tabs/keys";
import { currentWork, stopWork, track } from "./work";

const STATUS_DEADLINE_MS = 2000;
const VIEW_DEADLINE_MS = 10_000;
const COMMAND_DEADLINE_MS = 600_000;

/** "Connected" means that the hub has answered just now. */
async function status(): Promise<Status> {
  const { id, name, paused } = await settings();
  const asked = callHub("showOverview", { browser: id }, STATUS_DEADLINE_MS);
  const overview = await asked.catch(() => undefined);
  const paired = await pairing();
  for (const agent of overview?.agents ?? []) agent.tab &&= idOf(agent.tab);
  return {
    id,
    name,
    paused,
    overview,
    link: overview ? "connected" : lastDisconnectReason(),
    cannotStartHub: cannotStartHub(),
    waiting: waiting(),
    work: currentWork(),
    failure: failure(),
    ...paired,
    token: IS_FROM_STORE ? `${paired.token}-${chrome.runtime.id}` : paired.token,
  };
}

async function advice(suggest: boolean): Promise<Advice> {
  const ask = { browser: (await settings()).id, suggest };
  const advice = await track(undefined, () => callHub("showAdvice", ask, VIEW_DEADLINE_MS));
  for (const suggestion of advice.suggestions) suggestion.tab = idOf(suggestion.tab);
  return advice;
}

function call({ method, params, label }: UiRequest & { type: "call" }): Promise<unknown> {
  if (method.startsWith("show")) return callHub(method, params, VIEW_DEADLINE_MS);
  return track(label, (following) => callHub(method, params, COMMAND_DEADLINE_MS, following));
}

async function answer(request: UiRequest, tab: number | undefined): Promise<unknown> {
  // The tab may have shown a web page a moment ago, with an agent's debugger attached.
  if (tab !== undefined) await Session.release(tab);
  switch (request.type) {
    case "call":
      return call(request);
    case "advice":
      return advice(request.suggest);
    case "change":
      return change(request.change).then(status);
    case "stopWork":
      return stopWork();
    case "forgetFailure":
      return showFailure("");
    case "status":
      return status();
  }
}

export function listenToPages(): void {
  chrome.runtime.onMessage.addListener(
    (request: UiRequest, sender, respond: (answer: Answer<unknown>) => void): boolean => {
      // Scripts injected into web pages can send messages too.
      if (sender.origin !== location.origin) return false;
      answer(request, sender.tab?.id).then(
        (value) => respond({ value }),
        (error: unknown) => {
          const { code, message } = Fault.from(error);
          respond({ error: message, code });
        },
      );
      return true;
    },
  );
}
