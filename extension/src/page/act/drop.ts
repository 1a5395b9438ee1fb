/** Works out which list a drop is meant for, and afterwards where the dragged item is. */

import { clip, squash } from "../../text/strings";
import { contains, isShown, lineage, queryAll } from "../dom";
import { elementOf, nodeOf } from "../dom/nodes";

const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";

interface Move {
  item: Element;
  text: string;
  /** The largest parts of the page that hold only the item, and only the destination. */
  from: Element;
  to: Element;
  /** Where `from` stood, since it may itself be what is being sorted. */
  next: Element | null;
  /** How many items like this one the destination had. */
  copies: number;
  /** The destination is a list, so a drop that moves nothing has failed. */
  mustMove: boolean;
}

let move: Move | undefined;

/** Equal for elements that were made from one template. Empty if nothing says so. */
function templateOf({ localName, classList, role }: Element): string {
  const mark = classList[0] ?? role ?? (/^(ul|ol|tbody)$/.test(localName) ? "list" : "");
  return mark && `${localName} ${mark}`;
}

/** Some frameworks begin every class list with the same word, so the rest has to decide. */
function likest(others: Element[], element: Element): Element[] {
  if (others.length < 2) return others;
  return others.filter((other) => other.classList[1] === element.classList[1]);
}

function largestWithout(element: Element, other: Element): Element | undefined {
  return [...lineage(element)].findLast((at) => !contains(at, other));
}

function copiesIn(root: Element, { item, text }: Pick<Move, "item" | "text">): Element[] {
  return queryAll(root, CSS.escape(item.localName)).filter(
    (other) => other.textContent === text && isShown(other),
  );
}

/**
 * The element to drop on, if the destination has a list like the one that the item is in.
 * A column's heading stands for its list.
 */
export function planDrop(source: number, destination: number): number | null {
  move = undefined;
  const [item, named] = [elementOf(source), elementOf(destination)];
  const [from, section] = [largestWithout(item, named), largestWithout(named, item)];
  const to = section?.matches(HEADINGS) ? section.nextElementSibling : section;
  if (!from || !to || contains(to, item)) return null;
  const byTemplate = Map.groupBy(queryAll(to, "*").filter(isShown), templateOf);
  const twin = [...lineage(item)]
    .filter((at) => contains(from, at) && templateOf(at))
    .map((at) => likest(byTemplate.get(templateOf(at)) ?? [], at))
    .find((twins) => twins.length === 1)?.[0];
  if (!twin) return null;
  const isBeside = !contains(twin, named);
  const text = item.textContent ?? "";
  const copies = copiesIn(to, { item, text }).length;
  const mustMove = isBeside || !named.textContent?.trim();
  move = { item, text, from, to, next: from.nextElementSibling, copies, mustMove };
  if (!isBeside) return destination;
  return nodeOf(twin.getBoundingClientRect().height > 0 ? twin : to);
}

/** Null if the item is where it was meant to go, or that cannot be told. Otherwise its heading. */
export function misplaced(): { under: string } | null {
  if (!move?.to.isConnected || !move.from.isConnected) return null;
  const { item, from, to, next, copies, mustMove } = move;
  if (contains(to, item) || copiesIn(to, move).length > copies) return null;
  const [found, another] = item.isConnected ? [item] : copiesIn(document.documentElement, move);
  if (!found || another || !isShown(found)) return null;
  const isUnmoved = from.nextElementSibling === next;
  if (contains(from, found) && !(mustMove && isUnmoved)) return null;
  return { under: headingOver(found) };
}

function headingOver(item: Element): string {
  for (const at of lineage(item)) {
    for (let other = at.previousElementSibling; other; other = other.previousElementSibling) {
      if (other.localName === at.localName && templateOf(other) === templateOf(at)) continue;
      const heading = other.matches(HEADINGS) ? other : other.querySelector(HEADINGS);
      if (heading) return clip(squash(heading.textContent ?? ""), 80);
    }
  }
  return "";
}
