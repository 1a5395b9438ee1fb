/** Finds the copy that has taken the place of an element, in a page that keeps redrawing it. */

const formerParents = new WeakMap<Node, Node>();

export function noteRemovals({ removedNodes, target }: MutationRecord): void {
  for (const node of removedNodes) formerParents.set(node, target);
}

/** The only equal element in an equal copy of what was removed, so never one of another row. */
export function successorOf(element: Element): Element | undefined {
  const removed = element.getRootNode();
  const parent = formerParents.get(removed);
  if (!parent?.isConnected) return undefined;
  const copies = [...parent.childNodes].filter(
    (node): node is Element => node instanceof Element && node.textContent === removed.textContent,
  );
  const [only, another] = copies
    .flatMap((copy) => [copy, ...copy.getElementsByTagName(element.localName)])
    .filter((candidate) => candidate.isEqualNode(element));
  return another ? undefined : only;
}
