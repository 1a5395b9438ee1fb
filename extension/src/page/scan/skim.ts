/** Scans a large page only around the view. Of the rest it gives the headings and a rough count. */

import { squash } from "../../text/strings";
import type { Lines, ScanContext } from "./lines";
import type { Line, Omitted, SkimOptions } from "./model";
import { SEEN } from "./probes";
import { Separable, type Shortcut } from "./shortcut";
import { unskippable } from "./unskippable";

const HEADINGS = ":is(h1, h2, h3, h4, h5, h6):not([role]), [role=heading]";
/** Headings in these are not the page's. */
const APART = "nav, [role=navigation], [aria-hidden=true]";
/** Each of these is about one line of a scan. */
const BLOCKS =
  "p, tr, dt, br, h1, h2, h3, h4, h5, h6, " +
  ":is(div, li, dd):not(:empty, :has(> :is(div, p, ul, ol, dl, table, pre, details, section)))";
/** With this many headings a read is sure to end with a map, and so needs little beyond the view. */
const MAPPED = 20;
/** The least that a heading costs in a map. */
const TOKENS = { each: 7, perChar: 1 / 6, most: 23 };

interface Gap {
  element: Element;
  outer: ScanContext;
  /** How many lines come before it. */
  at: number;
}

export class Skim implements Shortcut {
  readonly #gaps: Gap[] = [];
  readonly #separable: Separable;
  readonly #needed: Set<Element> = unskippable();
  readonly #isMapped: boolean = document.querySelectorAll("h2, h3").length > MAPPED;
  /** How many characters came before the view. */
  #viewAt: number | undefined;
  #searched = { at: 0, chars: 0 };

  constructor(
    private readonly walk: {
      out: Lines;
      fields: Element[];
      visit(element: Element, outer: ScanContext): void;
    },
    private readonly least: SkimOptions,
  ) {
    this.#separable = new Separable(walk.out);
  }

  take(element: Element, outer: ScanContext, visit: () => void): void {
    const { out, fields } = this.walk;
    const canWait =
      !this.#isShort() && !this.#needed.has(element) && this.#separable.farBox(element, outer);
    if (!canWait) {
      visit();
      return;
    }
    this.#gaps.push({ element, outer, at: out.lines.length });
    // What a secret field holds must be redacted wherever it shows.
    for (const field of [element, ...element.querySelectorAll("input, textarea")])
      fields.push(field);
    out.skip(outer.depth, { parts: 1, chars: 0 });
  }

  /** Whether the view has begun, and too little has been written since. */
  #isShort(): boolean {
    if (this.#isMapped) return false;
    const { lines, chars } = this.walk.out;
    if (this.#viewAt === undefined) {
      if (lines.slice(this.#searched.at).some((line) => line.inView))
        this.#viewAt = this.#searched.chars;
      this.#searched = { at: lines.length, chars };
    }
    return this.#viewAt !== undefined && chars - this.#viewAt < this.least.chars;
  }

  /** The lines with the gaps' headings among them, or nothing if there was no gap. */
  finish(): { lines: Line[]; omitted: Omitted } | undefined {
    const gaps = [...this.#gaps];
    if (gaps.length === 0) return undefined;
    const walked = [...this.walk.out.lines];
    const start = Math.max(
      walked.findIndex((line) => line.inView),
      0,
    );
    const [above, below] = [gaps.filter((g) => g.at <= start), gaps.filter((g) => g.at > start)];
    const end = below[0]?.at ?? walked.length;
    for (const [at, line] of walked.entries()) {
      if (!line.inView && !line.modal && (at < start || at >= end)) line.distant = true;
    }

    const headings = new Map([...below, ...above].map((gap) => [gap, headingsIn(gap.element)]));
    const all = [...headings.values()].flat();
    const chosen = mappable(all, this.least.mapTokens);
    const pieces = gaps.flatMap((gap, index) => [
      walked.slice(gaps[index - 1]?.at ?? 0, gap.at),
      ...(headings.get(gap) ?? []).map((it) => (chosen.has(it) ? this.#linesOf(it, gap) : [])),
    ]);
    const lines = [...pieces, walked.slice(gaps.at(-1)?.at)].flat();
    const estimate = gaps.reduce((sum, gap) => sum + estimateLines(gap.element), 0);
    const omitted = {
      lines: Math.max(estimate - chosen.size, 0),
      headings: all.length - chosen.size,
    };
    return { lines, omitted };
  }

  #linesOf(heading: Element, { element, outer }: Gap): Line[] {
    if (isFoldedAway(heading, element)) return [];
    const { out } = this.walk;
    const at = out.lines.length;
    out.break();
    this.walk.visit(heading, outer);
    return out.lines.slice(at).map((line) => ({ ...line, distant: true }));
  }
}

function matchesIn(element: Element, selector: string): Element[] {
  return [...(element.matches(selector) ? [element] : []), ...element.querySelectorAll(selector)];
}

function headingsIn(element: Element): Element[] {
  return matchesIn(element, HEADINGS).filter(
    (it) => it.checkVisibility(SEEN) && !it.closest(APART),
  );
}

/** Whether it is in a box of no height, as in a closed accordion. */
function isFoldedAway(heading: Element, gap: Element): boolean {
  for (let at = heading.parentElement; at && gap.contains(at); at = at.parentElement) {
    if (getComputedStyle(at).overflowY !== "visible" && at.clientHeight === 0) return true;
  }
  return false;
}

/** Every heading that a map of this size could hold, from the top level down. */
function mappable(headings: Element[], tokens: number): Set<Element> {
  const chosen = new Set<Element>();
  let left = tokens;
  for (const heading of headings.toSorted((a, b) => levelOf(a) - levelOf(b))) {
    if (left < 0) break;
    chosen.add(heading);
    const chars = squash(heading.textContent ?? "").length;
    left -= Math.min(TOKENS.each + chars * TOKENS.perChar, TOKENS.most);
  }
  return chosen;
}

function levelOf(heading: Element): number {
  return Number(heading.ariaLevel ?? heading.localName[1]) || 2;
}

function estimateLines(element: Element): number {
  const code = matchesIn(element, "pre").map((pre) => pre.textContent?.match(/\S.*/g)?.length ?? 0);
  const blocks = element.querySelectorAll(BLOCKS).length;
  return Math.max(
    code.reduce((sum, lines) => sum + lines, blocks),
    1,
  );
}
