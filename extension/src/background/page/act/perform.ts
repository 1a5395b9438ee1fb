/** The sequence of every action: lock the tab, act, let the page settle, report. */

import { cancelled, Fault } from "../../../errors/fault";
import type { Act, Action, Effects } from "../../../generated/protocol";
import { Gone } from "../tab/script";
import { PageUnresponsive, type Visit } from "../tab/visit";
import { askPerson } from "./ask";
import { check } from "./check";
import { drag } from "./drag";
import { download, upload } from "./files";
import { guardForeground } from "./foreground";
import { press, type } from "./keyboard";
import { answer, load, navigate, reload, traverse } from "./navigate";
import { callTool } from "./page-tool";
import { replaceText, selectText } from "./phrase";
import { click, hover, scroll } from "./pointer";
import { report } from "./report";
import { select } from "./select";
import { settle } from "./settle";
import { DryRunFinished, Step } from "./step";
import { emulate } from "./viewport";
import { wait } from "./wait";

/** These send no input, or attach the debugger in their own way. */
const WITHOUT_INPUT = new Set([
  "load",
  "navigate",
  "back",
  "forward",
  "reload",
  "wait",
  "answer",
  "askPerson",
]);
/** While these wait, it may be the person who brings a tab forward. */
const UNGUARDED = new Set(["wait", "askPerson"]);

export async function act(visit: Visit, request: Act): Promise<Effects> {
  const { session } = visit;
  const exclusive = request.action.kind !== "wait";
  while (exclusive && session.acting) {
    const isFree = await session.waiters.until(
      () => !session.acting || visit.isCancelled,
      visit.left,
    );
    visit.assertNotCancelled();
    if (!isFree) {
      throw new Fault("BUSY", "Another action is still running in this tab. Try again after it.");
    }
  }
  session.acting ||= exclusive;
  session.driven ||= exclusive && !request.dryRun;
  const step = new Step(visit, request);
  try {
    await run(step);
    if (exclusive && !request.dryRun) session.lastAction = request.action.kind;
    return await report(step);
  } catch (error) {
    session.deferredReport = undefined;
    throw step.began && exclusive ? afterInput(error) : error;
  } finally {
    step.downloads.dispose();
    if (exclusive) session.acting = false;
    session.waiters.wake();
  }
}

async function run(step: Step): Promise<void> {
  const { visit, request } = step;
  const sendsInput = !WITHOUT_INPUT.has(request.action.kind) && !request.dryRun;
  if (sendsInput) {
    // A tab that is asleep, protected or denied must be refused before the debugger touches it.
    if (!visit.session.debugger.attached) await visit.frames();
    await visit.attach();
  }
  const unguard = UNGUARDED.has(request.action.kind) ? undefined : guardForeground(visit);
  if (sendsInput) visit.session.debugger.interceptFileChooser();
  try {
    await dispatch(step, request.action);
    await settle(step);
    await verify(step);
  } catch (error) {
    // A dialog or a closing tab cuts the action short, but it is a result rather than a failure.
    if (!(error instanceof DryRunFinished || (step.began && visit.isBlocked))) throw error;
  } finally {
    if (sendsInput) visit.session.debugger.allowFileChooser();
    await unguard?.();
  }
}

async function verify({ visit, began, checks }: Step): Promise<void> {
  for (const check of checks) {
    if (visit.session.navigation.starts !== began?.starts) return;
    await check().catch((error: unknown) => {
      if (!(error instanceof Gone)) throw error;
    });
  }
}

/** Once input has gone out, "try again" is no longer safe advice. */
function afterInput(error: unknown): unknown {
  if (error instanceof Fault && error.cause === "cancelled") {
    return cancelled("The action had begun, so read the page before repeating it.");
  }
  if (!(error instanceof Gone || error instanceof PageUnresponsive)) return error;
  const why = error instanceof Gone ? "kept changing" : "stopped answering";
  return new Fault(
    "OUTCOME_UNKNOWN",
    `The action was sent, and then the page ${why}. Read it before repeating anything.`,
  );
}

function dispatch(step: Step, action: Action): Promise<void> {
  switch (action.kind) {
    case "load":
      return load(step);
    case "navigate":
      return navigate(step, action.url);
    case "back":
      return traverse(step, -1);
    case "forward":
      return traverse(step, 1);
    case "reload":
      return reload(step);
    case "wait":
      return wait(step, action.until);
    case "click":
      return click(step, action.at, action);
    case "hover":
      return hover(step, action.at);
    case "type":
      return type(step, action);
    case "select":
      return select(step, action.target, action.options);
    case "check":
      return check(step, action.target, action.checked);
    case "press":
      return press(step, action.target, action.chord, action.count);
    case "scroll":
      return scroll(step, action.target, action.way, action.pixels);
    case "drag":
      return drag(step, action.from, action.to);
    case "selectText":
      return selectText(step, action.target, action.phrase);
    case "replaceText":
      return replaceText(step, action.target, action.phrase, action.text);
    case "emulate":
      return emulate(step, action.device);
    case "callTool":
      return callTool(step, action.name, action.input);
    case "askPerson":
      return askPerson(step, action.message);
    case "upload":
      return upload(step, action.target);
    case "download":
      return download(step, action.from);
    case "answer":
      return answer(step, action.accept, action.text);
  }
}
