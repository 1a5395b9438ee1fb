/** Animations that can change what is under the pointer during a click. */

import { contains, lineage } from "../dom";
import { running } from "../dom/activity";
import { MAX_ANIMATION_MS, msLeft, waitForEnd } from "../dom/unfinished";
import type { Point } from "../scan/model";

const GEOMETRY = /^(transform|translate|scale|left|top|right|bottom)$/;

/** The element that the animation is moving, if it will end. */
function movedBy({ effect, playState }: Animation): Element | null {
  if (playState !== "running" || !(effect instanceof KeyframeEffect)) return null;
  const moves = (frame: Keyframe): boolean => Object.keys(frame).some((key) => GEOMETRY.test(key));
  const ends = Number.isFinite(effect.getComputedTiming().endTime);
  return ends && effect.getKeyframes().some(moves) ? effect.target : null;
}

/** On a busy machine a frame can pass before an animation has moved anything. */
export function isSliding(element: Element): boolean {
  return [...lineage(element)].some((at) => at.getAnimations().some(movedBy));
}

/** Whether the point is within the element's own size of it. */
function isNear(element: Element, { x, y }: Point): boolean {
  const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
  return x > left - width && x < right + width && y > top - height && y < bottom + height;
}

/**
 * Waits out other things that are moving near the point. A list that shrinks away is back at full
 * size just before it hides, and would take a release that came then as a choice.
 */
export async function waitForNeighbours(target: Element, point: Point): Promise<void> {
  if (document.hidden) return;
  const near = running().filter((animation) => {
    const moved = movedBy(animation);
    if (!moved || contains(moved, target) || contains(target, moved)) return false;
    const takesInput = getComputedStyle(moved).pointerEvents !== "none";
    return takesInput && msLeft(animation) <= MAX_ANIMATION_MS && isNear(moved, point);
  });
  if (near.length > 0) await waitForEnd(near, MAX_ANIMATION_MS);
}
