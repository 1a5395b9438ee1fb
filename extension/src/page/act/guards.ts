/** Last-moment checks on input, since a page can change between the aim and the event. */

import { elementAt, focusedElement } from "../dom";
import { connected, elementOf, isFollowed } from "../dom/nodes";
import { isSecret } from "../scan/secrets";
import { lands, type Reach, reach } from "./reach";

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick"];
/** A guard that the worker never lifts must not swallow the person's own input. */
const GUARD_MS = 5_000;

export interface Verdict {
  /** The pointer has been seen over the element. */
  hovered: boolean;
  /** Input was about to land on the wrong element, and was stopped. */
  blocked: boolean;
}

let current: { verdict: Verdict; stop: AbortController; finish?: () => void } | undefined;
let timesLifted = 0;

function begin(): { verdict: Verdict; options: AddEventListenerOptions } {
  current?.stop.abort();
  current = { verdict: { hovered: false, blocked: false }, stop: new AbortController() };
  const signal = AbortSignal.any([current.stop.signal, AbortSignal.timeout(GUARD_MS)]);
  return { verdict: current.verdict, options: { capture: true, signal } };
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Stops the next press unless it lands on this element. */
export function guardPointer(node: number): void {
  const element = elementOf(node);
  const { verdict, options } = begin();
  const onTarget = (event: Event): boolean => {
    const hit = event instanceof MouseEvent && elementAt(event.clientX, event.clientY);
    return hit instanceof Element && lands(hit, connected(node) ?? element);
  };
  if (isFollowed(node)) mendSplitClick(node, options);
  let judged = false;
  const judge = (event: Event): void => {
    if (!event.isTrusted) return;
    if (!judged) verdict.blocked = !onTarget(event);
    judged = true;
    if (verdict.blocked) swallow(event);
  };
  const track = (event: Event): void => {
    verdict.hovered = onTarget(event);
  };
  addEventListener("pointermove", track, options);
  for (const type of PRESS_EVENTS) addEventListener(type, judge, options);
}

/** The worker lifts the guard of a call that it gives up on, even before that guard is up. */
export function watchLifting(): () => boolean {
  const before = timesLifted;
  return () => timesLifted !== before;
}

/** Aims a click, and guards it in the same trip if the point is this frame's to give. */
export async function reachAndGuard(node: number, words: string | null): Promise<Reach> {
  const isCalledOff = watchLifting();
  const found = await reach(node, "click", words);
  if ("obstacle" in found || found.entersFrame || isCalledOff()) return found;
  guardPointer(node);
  return { ...found, guarded: true };
}

/** The browser makes no click of a press on one copy of an element and a release on the next. */
function mendSplitClick(node: number, options: AddEventListenerOptions): void {
  let pressed: Element | undefined;
  const onPress = (): void => {
    pressed = connected(node);
  };
  const onRelease = ({ button }: MouseEvent): void => {
    if (!current || current.verdict.blocked || button !== 0 || pressed?.isConnected !== false)
      return;
    addEventListener("click", swallow, options);
    current.finish = () => {
      const copy = connected(node);
      if (copy instanceof HTMLElement) copy.click();
    };
  };
  addEventListener("pointerdown", onPress, options);
  addEventListener("mouseup", onRelease, options);
}

/** Stops text from entering a secret field, even if a key handler moves the focus to one. */
export function guardSecrets(): void {
  const { verdict, options } = begin();
  const judge = (event: InputEvent): void => {
    const focused = focusedElement();
    if (!focused || !isSecret(focused) || event.inputType === "insertLineBreak") return;
    verdict.blocked = true;
    swallow(event);
  };
  addEventListener("beforeinput", judge, options);
}

export function verdict(): Verdict {
  return current?.verdict ?? { hovered: false, blocked: false };
}

export function unguard(): Verdict {
  const last = verdict();
  timesLifted++;
  current?.stop.abort();
  current?.finish?.();
  current = undefined;
  return last;
}
