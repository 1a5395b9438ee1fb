/** What the extension's own pages may ask of the worker. */

import { Fault } from "../fault";
import type { Answer, Ask, Status } from "../ui/messages";
import { showPaused } from "./badge";
import { introduce, lastTrouble, reconnect, run } from "./connection";
import { changeSettings, pairing, settings } from "./settings";

const STATUS_DEADLINE_MS = 2000;
const COMMAND_DEADLINE_MS = 600_000;

/** "Connected" means that the hub has answered just now. */
async function status(): Promise<Status> {
  const { id, name, paused } = await settings();
  const hub = await run("bridge_status", {}, STATUS_DEADLINE_MS).catch(() => undefined);
  const { clients = [] } = (hub?.data ?? {}) as { clients?: string[] };
  const link = hub ? "connected" : lastTrouble();
  return { link, agents: clients, id, name, paused, ...(await pairing()) };
}

async function answer(ask: Ask): Promise<unknown> {
  if (ask.type === "run") return run(ask.command, ask.args, COMMAND_DEADLINE_MS);
  if (ask.type === "change") {
    showPaused((await changeSettings(ask.change)).paused);
    if ("port" in ask.change) reconnect();
    else await introduce().catch(reconnect);
  }
  return status();
}

export function listenToPages(): void {
  chrome.runtime.onMessage.addListener(
    (ask: Ask, sender, respond: (answer: Answer<unknown>) => void): boolean => {
      // Scripts injected into web pages can send messages too.
      if (sender.origin !== location.origin) return false;
      answer(ask).then(
        (value) => respond({ value }),
        (error: unknown) => respond({ error: Fault.from(error).message }),
      );
      return true;
    },
  );
}
