/** What lets the scan of a large page pass over parts that are far from the view. */

import { isFarOff } from "./geometry";
import type { Lines, ScanContext } from "./lines";
import { ROW } from "./virtual";

/** Reads something about an element that can change with no mutation of the document. */
export type Probe = (element: Element) => string | boolean | undefined;

export interface Shortcut {
  /** Stands in for the visit of the element, or else makes it. */
  take(element: Element, outer: ScanContext, visit: () => void): void;
  /** The lines that are being written hold only while the probe gives what it gives now. */
  dependsOn?(element: Element, probe: Probe): void;
  /** The lines that are being written can change in ways that nothing tells of. */
  markVolatile?(): void;
}

/** Tells which elements a scan can leave out without a change to the lines around them. */
export class Separable {
  readonly #hasSpans = new Map<Element, boolean>();

  constructor(private readonly out: Lines) {}

  /** The element's box, if it is far from the view and begins a line of its own. */
  farBox(element: Element, outer: ScanContext): DOMRect | undefined {
    const isInLine = outer.muted || outer.heading || outer.row || outer.preformatted;
    if (isInLine || outer.editing || this.out.freshJoin === undefined) return undefined;
    const box = element.getBoundingClientRect();
    return isFarOff(element, box) && !this.#isAmongSpans(element) ? box : undefined;
  }

  #isAmongSpans(row: Element): boolean {
    const group = row.parentElement;
    if (!group || !row.matches(ROW)) return false;
    const known =
      this.#hasSpans.get(group) ?? group.querySelector("[rowspan], [aria-rowspan]") !== null;
    this.#hasSpans.set(group, known);
    return known;
  }
}
