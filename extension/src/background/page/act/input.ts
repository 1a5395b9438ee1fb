/**
 * Sends input: trusted, through the debugger, or as page events when that is not attached.
 *
 * The choice is made for each gesture, because the browser can detach the debugger at any time,
 * as it does when a password manager puts its frame beside a field.
 */

import type { Protocol } from "devtools-protocol";
import { classify } from "../../../errors/chromium";
import type { Button, Chord, Modifier } from "../../../generated/protocol";
import type { Point } from "../../../page/scan/model";
import { refuseIfPaused } from "../../runtime/pause";
import type { Frame, Item, Snapshot } from "../outline/snapshot";
import { Gone } from "../tab/script";
import { NotYet, PageUnresponsive } from "../tab/visit";
import { type Aim, aim } from "./aim";
import { flagsOf, IS_MAC, keyFor, maskOf } from "./keys";
import { askAhead } from "./rest";
import type { Step } from "./step";
import { watchSubmit } from "./submit";

const BUTTONS: Button[] = ["left", "middle", "right"];
const HELD: Record<Button, number> = { left: 1, right: 2, middle: 4 };

export interface Press {
  button: Button;
  count: number;
  modifiers: Modifier[];
}

export const PLAIN: Press = { button: "left", count: 1, modifiers: [] };

export function mouse(step: Step, event: Protocol.Input.DispatchMouseEventRequest): Promise<void> {
  return step.visit.send("Input.dispatchMouseEvent", event);
}

/** Input that makes the page leave, or the debugger detach, has been delivered all the same. */
function refused(error: unknown): boolean {
  const kind = classify(error);
  if (kind === "notAttached" || kind === "protected") return true;
  if (kind === "interrupted") return false;
  throw error;
}

export async function deliver(
  step: Step,
  trusted: () => Promise<unknown>,
  untrusted: () => Promise<unknown>,
): Promise<void> {
  await refuseIfPaused();
  step.begin();
  if (step.visit.session.debugger.attached && !step.visit.options.pageEvents) {
    if (!(await step.visit.waitForInput(trusted().then(() => false, refused)))) return;
  }
  step.usedPageEvents = true;
  await untrusted().catch((error: unknown) => {
    if (!(error instanceof Gone)) throw error;
  });
}

export async function hover(step: Step, { item, local, point }: Aim): Promise<void> {
  await deliver(
    step,
    () => mouse(step, { type: "mouseMoved", ...point }),
    () => step.visit.call(item.frame, "sendHover", local),
  );
}

export function click(step: Step, aimed: Aim, press: Press): Promise<void> {
  return liftingGuard(step, aimed.item.frame, guardedClick(step, aimed, press));
}

/** Aims at the item, or at these words in it, and clicks. */
export async function clickItem(
  step: Step,
  snapshot: Snapshot,
  item: Item,
  press: Press,
  words?: string,
): Promise<void> {
  // In a child frame the aim can still fail, once its parents have been asked.
  const need = item.frame.frameId === 0 ? "guardedClick" : "click";
  const aiming = aim(step.visit, snapshot, item, need, words);
  await click(step, await liftingGuard(step, item.frame, aiming), press);
}

/** A guard that stayed up after a failure would swallow the person's next input. */
export async function liftingGuard<T>(step: Step, frame: Frame, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const lifted = unguard(step, frame).catch(() => {});
    // A page that does not answer lifts it when it recovers.
    if (!(error instanceof PageUnresponsive)) await lifted;
    throw error;
  }
}

async function guardedClick(step: Step, aimed: Aim, press: Press): Promise<void> {
  const { visit } = step;
  const { frame, node } = aimed.item;
  const missed = new NotYet("TIMEOUT", "Something kept coming between the pointer and the target.");
  await watchSubmit(step, frame);
  if (!aimed.guarded) await visit.call(frame, "guardPointer", node);
  // The browser routes input to frames by where they were last painted, which lags a scroll.
  if (frame.frameId !== 0 && visit.session.debugger.attached) {
    await hover(step, aimed);
    if (!(await visit.call(frame, "verdict")).hovered) throw missed;
  }
  // A plain click on such a link would bring its tab to the front.
  const aside: Modifier[] = aimed.opensTab ? [IS_MAC ? "meta" : "control"] : [];
  const modifiers = [...press.modifiers, ...aside];
  const init = { ...flagsOf(modifiers), button: BUTTONS.indexOf(press.button) };
  await deliver(
    step,
    () =>
      Promise.all(
        clickEvents(aimed.point, { ...press, modifiers }).map((event) => mouse(step, event)),
      ),
    () => visit.call(frame, "sendClick", aimed.local, init, press.count),
  );
  const verdict = unguard(step, frame);
  verdict.catch(() => {});
  if (step.request.action.kind === "click" && frame.frameId === 0) await askAhead(step, undefined);
  if (!(await verdict).blocked) return;
  step.ahead = undefined;
  throw missed;
}

function clickEvents(
  point: Point,
  { button, count, modifiers }: Press,
): Protocol.Input.DispatchMouseEventRequest[] {
  const common = { ...point, modifiers: maskOf(modifiers) };
  const events: Protocol.Input.DispatchMouseEventRequest[] = [{ type: "mouseMoved", ...common }];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    events.push({ type: "mousePressed", ...common, button, buttons: HELD[button], clickCount });
    events.push({ type: "mouseReleased", ...common, button, buttons: 0, clickCount });
  }
  return events;
}

/** If the document has gone, the input evidently reached it. */
export async function unguard(step: Step, frame: Frame): Promise<{ blocked: boolean }> {
  return step.visit.call(frame, "unguard").catch((error: unknown) => {
    if (error instanceof Gone) return { blocked: false };
    throw error;
  });
}

export async function insert(step: Step, frame: Frame, text: string): Promise<void> {
  await deliver(
    step,
    () => step.visit.send("Input.insertText", { text }),
    () => step.visit.call(frame, "sendText", text),
  );
  if (/[\r\n]/.test(text)) await step.visit.call(frame, "caretToEnd").catch(() => {});
}

export async function sendChord(step: Step, frame: Frame, chord: Chord): Promise<void> {
  if (chord.key === "Enter") await watchSubmit(step, frame);
  const { key, code, keyCode, text, commands } = keyFor(chord);
  const modifiers = maskOf(chord.modifiers);
  const main = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const held = chord.modifiers.map((modifier) => {
    const name = modifier.replace(/^./, (first) => first.toUpperCase());
    const { code, keyCode } = keyFor({ key: name, modifiers: [] });
    return { key: name, code, windowsVirtualKeyCode: keyCode };
  });
  const events: Protocol.Input.DispatchKeyEventRequest[] = [
    ...held.map((modifier) => ({ type: "rawKeyDown" as const, ...modifier, modifiers })),
    { type: text ? "keyDown" : "rawKeyDown", ...main, text, commands },
    { type: "keyUp", ...main },
    ...held.map((modifier) => ({ type: "keyUp" as const, ...modifier })),
  ];
  // One chord is sent all at once, so that a cancellation cannot leave a key held down.
  await deliver(
    step,
    () => Promise.all(events.map((event) => step.visit.send("Input.dispatchKeyEvent", event))),
    () =>
      step.visit.call(frame, "sendKey", { key, code, keyCode, ...flagsOf(chord.modifiers) }, text),
  );
}
