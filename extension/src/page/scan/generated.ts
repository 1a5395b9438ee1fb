/** Text that a style sheet puts before or after an element: a diff's signs, a line's number. */

import { RuleSearch } from "./sheets";

export type Side = "::before" | "::after";

const PIECE = /"((?:[^"\\]|\\.)*)"|counter\(([\w-]+)\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|\//g;
/** Bullets, arrows and separators say nothing. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}+\-−*%#@:,()✓✔✗✘★☆⚠]/u;
const ICON_FONT = /icon|awesome|glyph|material symbols/i;
/** How many elements a scan asks about when a sheet of another origin keeps its rules to itself. */
const MAX_BLIND = 4000;

const rules = new RuleSearch("content", (value) => MEANINGFUL.test(value) && value !== "none");
/** By tree, what may have such text. Asking every element for two more styles would double a scan. */
let candidates = new WeakMap<Node, string>();
let isBlind = false;
let asked = 0;
let counted = 0;
let counts = new WeakMap<Element, Map<string, number>>();
let numbered = new WeakMap<Element, number>();

/** Starts a reading of the document. */
export function resetGenerated(): void {
  [candidates, counts, numbered] = [new WeakMap(), new WeakMap(), new WeakMap()];
  [isBlind, asked] = [false, 0];
  findGenerated(document);
}

/** Notes which elements of this tree may have such text. */
export function findGenerated(root: Document | ShadowRoot): void {
  const found = rules.in(root);
  isBlind ||= found.isBlind;
  if (found.selector) candidates.set(root, found.selector);
}

export function mayHaveGenerated(element: Element): boolean {
  const selector = candidates.get(element.getRootNode());
  if (selector && element.matches(selector)) return true;
  return isBlind && (asked++ < MAX_BLIND || !element.firstChild);
}

/** How often a counter has been stepped. Its value is right only if no earlier step was skipped. */
export function counterSteps(): number {
  return counted;
}

/** Whether the text is a picture: a private character, or a word that an icon font draws. */
export function isGlyph(text: string, style: CSSStyleDeclaration): boolean {
  return /^[\p{Co}\s]+$/u.test(text) || ICON_FONT.test(style.fontFamily.split(",")[0] ?? "");
}

/** With a space on the element's side if the two are drawn apart. */
export function generatedText(element: Element, side: Side): string {
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (content === "none" || content === '""' || content === "normal") return "";
  const text = textIn(content, element, style).replace(/\p{Co}/gu, "");
  if (!MEANINGFUL.test(text) || isGlyph(text, style)) return "";
  if (style.display === "none" || style.visibility !== "visible" || style.opacity === "0")
    return "";
  const inner = side === "::before" ? "right" : "left";
  const isApart =
    style.display !== "inline" ||
    ["margin", "padding"].some((room) => style.getPropertyValue(`${room}-${inner}`) !== "0px");
  if (!isApart) return text;
  return side === "::before" ? `${text.trimEnd()} ` : ` ${text.trimStart()}`;
}

function textIn(content: string, element: Element, style: CSSStyleDeclaration): string {
  let text = "";
  for (const [piece, quoted, counter] of content.matchAll(PIECE)) {
    // What follows a slash is said in its place, and is empty for an ornament.
    if (piece === "/") return content.endsWith('/ ""') ? "" : text;
    if (quoted !== undefined)
      text += quoted.replace(/\\(?:[\da-f]{1,2} |(.))/g, (_, sign) => sign ?? " ");
    else if (piece.startsWith("counter")) {
      const value = counter === undefined ? undefined : countOf(counter, element, style);
      if (value === undefined) return "";
      text += value;
    }
  }
  return text;
}

/** The browser does not tell a counter's value, so only one that its own elements step is known. */
function countOf(name: string, element: Element, style: CSSStyleDeclaration): number | undefined {
  const known = numbered.get(element);
  if (known !== undefined) return known;
  const amountIn = (list: string): number | undefined => {
    const words = list.split(" ");
    return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : undefined;
  };
  const step = amountIn(`${style.counterIncrement} ${getComputedStyle(element).counterIncrement}`);
  for (let scope = element.parentElement; scope && step; scope = scope.parentElement) {
    const start = amountIn(getComputedStyle(scope).counterReset);
    if (start === undefined) continue;
    const own = counts.get(scope) ?? new Map<string, number>();
    const value = (own.get(name) ?? start) + step;
    counts.set(scope, own.set(name, value));
    numbered.set(element, value);
    counted++;
    return value;
  }
  return undefined;
}
