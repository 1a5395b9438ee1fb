/** Numbers for elements, so that the worker can name one. They last as long as the document. */

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((node) => elements.delete(node));
let last = 0;

/** The element was removed between the scan that named it and the call that uses it. */
export class Detached extends Error {}

export function nodeOf(element: Element): number {
  let node = numbers.get(element);
  if (node === undefined) {
    node = ++last;
    numbers.set(element, node);
    elements.set(node, new WeakRef(element));
    collected.register(element, node);
  }
  return node;
}

export function connected(node: number): Element | undefined {
  const element = elements.get(node)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(node: number): Element {
  const element = connected(node);
  if (!element) throw new Detached();
  return element;
}
