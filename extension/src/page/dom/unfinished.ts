/** Signs that a page is midway through its answer to an action. */

import { focusedElement, isShown } from "./index";

const REVEALING =
  /^(opacity|visibility|display|clipPath|gridTemplateRows|(max)?(height|width|blockSize))$/i;
/** For an animation that was running before the action. */
const MAX_EARLIER_MS = 400;
export const MAX_ANIMATION_MS = 1_000;
const PLACEHOLDER = /^(loading|searching)\b.{0,30}$/i;

function hasContent(element: Element): boolean {
  return Boolean(element.textContent?.trim() || element.querySelector("slot"));
}

export function msLeft({ effect }: Animation): number {
  const { endTime, localTime } = effect?.getComputedTiming() ?? {};
  return Number(endTime) - Number(localTime);
}

export async function waitForEnd(animations: Animation[], limitMs: number): Promise<void> {
  const limit = new Promise((resolve) => setTimeout(resolve, limitMs));
  await Promise.race([Promise.allSettled(animations.map(({ finished }) => finished)), limit]);
}

/** A menu that is fading out or a panel that is unfolding: what it ends in is the result. */
export function isTransition(animation: Animation, actedAt: number): boolean {
  const { effect, startTime } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return false;
  if (effect.pseudoElement && effect.pseudoElement !== "::details-content") return false;
  // A timeline tells the time of its last frame, which may be a little before the action.
  const isNew = startTime === null || Number(startTime) > actedAt - 50;
  const isShort = msLeft(animation) <= (isNew ? MAX_ANIMATION_MS : MAX_EARLIER_MS);
  const reveals = (frame: Keyframe): boolean =>
    Object.keys(frame).some((key) => REVEALING.test(key));
  return isShort && effect.getKeyframes().some(reveals) && hasContent(effect.target);
}

/** What a script sets, frame by frame, to unfold or fade an element. Empty if it sets none. */
export function tweenOf(node: Node): string {
  if (!(node instanceof HTMLElement)) return "";
  const { height, maxHeight, opacity } = node.style;
  const tween = height + maxHeight + opacity;
  return tween && hasContent(node) ? tween : "";
}

/** Whether something that has just changed, or has the focus, still waits for its content. */
export function awaitsContent(changed: Element[]): boolean {
  const opensNothing = (element: Element): boolean => {
    const id = element.ariaExpanded === "true" && element.getAttribute("aria-controls");
    const popup = id && (element.getRootNode() as Document).getElementById(id);
    return popup ? popup.childElementCount === 0 && !hasContent(popup) : false;
  };
  const isPlaceholder = (element: Element): boolean =>
    element.ariaBusy === "true" ||
    (element.role === "listbox" && !hasContent(element)) ||
    (element.childElementCount < 3 && PLACEHOLDER.test(element.textContent?.trim() ?? ""));
  return [focusedElement(), ...changed].some(
    (element) =>
      element?.isConnected && (opensNothing(element) || isPlaceholder(element)) && isShown(element),
  );
}
