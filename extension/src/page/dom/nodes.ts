/** Numbers for elements, so that the worker can name one. They last as long as the document. */

import { successorOf } from "./rebuilt";

const MIN_SWEEP = 256;
const FOLLOW_MS = 2_000;

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
let last = 0;
let sweepAt = MIN_SWEEP;
let followed: { node: number; element: Element; until: number } | undefined;

/** The element was removed between the scan that named it and the call that uses it. */
export class Detached extends Error {}

export function nodeOf(element: Element): number {
  let node = numbers.get(element);
  if (node === undefined) {
    node = ++last;
    numbers.set(element, node);
    elements.set(node, new WeakRef(element));
  }
  return node;
}

/** Forgets the elements that were collected, once there may be as many of those as of others. */
export function sweep(): void {
  if (elements.size < sweepAt) return;
  for (const [node, element] of elements) if (!element.deref()) elements.delete(node);
  sweepAt = Math.max(elements.size * 2, MIN_SWEEP);
}

/** For a moment, lets the number stand for each copy that replaces its element. */
export function follow(node: number): void {
  const element = elements.get(node)?.deref();
  followed = element && { node, element, until: performance.now() + FOLLOW_MS };
}

export function isFollowed(node: number): boolean {
  return followed?.node === node && performance.now() < followed.until;
}

export function connected(node: number): Element | undefined {
  if (followed && isFollowed(node)) {
    const { element } = followed;
    return element.isConnected ? element : successorOf(element);
  }
  const element = elements.get(node)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(node: number): Element {
  const element = connected(node);
  if (!element) throw new Detached();
  return element;
}
