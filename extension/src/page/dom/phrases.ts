/** Finds words in an element, however its markup splits them. */

import { squash } from "../../text/strings";
import { childrenOf, closest } from "./index";

const SILENT = /^(script|style|noscript|template|textarea|select)$/;
const MAX_LEAD = 80;
const MAX_RANGES = 200;

interface Run {
  node: Text;
  parent: Element;
  /** The box that it is laid out in. Text in another box is another word. */
  block: Element;
}

/** The text nodes that are drawn, in order. A line break counts as a box of its own. */
function* runsIn(parent: Element, block = parent): Generator<Run> {
  for (const node of childrenOf(parent)) {
    if (node instanceof Text) yield { node, parent, block };
    if (!(node instanceof Element) || SILENT.test(node.localName)) continue;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible") continue;
    if (node.localName === "br") yield { node: new Text(), parent, block: node };
    else yield* runsIn(node, /^(inline|contents)$/.test(display) ? block : node);
  }
}

/** Matches the phrase with any spacing, and either kind of apostrophe. */
function patternFor(phrase: string, flags: string): RegExp {
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(escaped.replace(/\s+/g, "\\s+").replace(/['‘’]/g, "['‘’]"), `g${flags}`);
}

/** Where the phrase is in a text: as whole words if it ever is, and in its own case if it ever is. */
export function spansOf(text: string, phrase: string): [number, number][] {
  const inWord = (at: number): boolean =>
    at > 0 && /^[\p{L}\d]{2}$/u.test(text.slice(at - 1, at + 1));
  const [sameCase = [], anyCase = []] = ["", "i"].map((flags) =>
    [...text.matchAll(patternFor(phrase, flags))].map(({ 0: found, index }): [number, number] => [
      index,
      index + found.length,
    ]),
  );
  const whole = (spans: [number, number][]) => spans.filter((span) => !span.some(inWord));
  const tiers = [whole(sameCase), whole(anyCase), sameCase, anyCase];
  return tiers.find((tier) => tier.length > 0) ?? [];
}

export function rangesOf(element: Element, phrase: string): Range[] {
  const starts: { node: Text; at: number }[] = [];
  let text = "";
  let last: Element | undefined;
  for (const { node, block } of runsIn(element)) {
    if (last && block !== last) text += "\n";
    last = block;
    if (node.length > 0) starts.push({ node, at: text.length });
    text += node.data;
  }
  return spansOf(text, phrase)
    .slice(0, MAX_RANGES)
    .flatMap(([from, to]) => {
      const first = starts.find(({ node, at }) => at + node.length > from);
      const final = starts.findLast(({ at }) => at < to);
      if (!first || !final) return [];
      const range = new Range();
      range.setStart(first.node, Math.max(from - first.at, 0));
      range.setEnd(final.node, Math.min(to - final.at, final.node.length));
      return range;
    });
}

/** The innermost element that holds all of a range. */
export function holderOf({ commonAncestorContainer: node }: Range): Element | null {
  if (node instanceof Element) return node;
  return (
    node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null)
  );
}

/** An element's title, if a description or a count follows in smaller type or a box of its own. */
export function leadOf(element: Element): string | undefined {
  if (element.childElementCount === 0) return undefined;
  const sizeOf = ({ parent }: Run): number => Number.parseFloat(getComputedStyle(parent).fontSize);
  let first: Run | undefined;
  let lead = "";
  for (const run of runsIn(element)) {
    if (run.node.data.trim()) {
      first ??= run;
      const startsWord = /\s$/.test(lead) || /^\s/.test(run.node.data);
      if (run.block !== first.block || (startsWord && sizeOf(run) < sizeOf(first))) {
        return squash(lead);
      }
    }
    lead = (lead + run.node.data).trimStart();
    if (squash(lead).length > MAX_LEAD) break;
  }
  return undefined;
}

const same = (a: string | null | undefined, b: string): boolean =>
  squash(a ?? "").toLowerCase() === squash(b).toLowerCase();

/** Whether the words are an element's title or, with `anyChild`, all the text of a child. */
export function isPiece(element: Element, words: string, anyChild: boolean): boolean {
  if (same(leadOf(element), words)) return true;
  return anyChild && rangesOf(element, words).some((range) => fillsHolder(range, words));
}

function fillsHolder(range: Range, words: string): boolean {
  return same(holderOf(range)?.textContent, words);
}

/** Where a person sees the words in an element. Text for screen readers is not seen. */
export function visibleRangeOf(element: Element, words: string): Range | undefined {
  const isTiny = (at: Element): boolean => {
    const { width, height } = at.getBoundingClientRect();
    return width > 0 && width <= 2 && height <= 2;
  };
  const seen = rangesOf(element, words).filter((range) => {
    const holder = holderOf(range);
    return holder && closest(holder, (at) => at === element || isTiny(at)) === element;
  });
  return seen.find((range) => fillsHolder(range, words)) ?? seen[0];
}
