/** The text that a person can see, as plain lines. */

import { clip, squash } from "../../text/strings";
import { formulaBeside, formulaOf } from "./formula";
import { findGenerated, generatedText, mayHaveGenerated } from "./generated";
import { isHugeList } from "./huge";
import { marksOf } from "./marks";
import { type Filler, MAX_REPEATED, Spans } from "./spans";
import { placedRows } from "./virtual";

/** Form controls are left out, and with them any secret that they hold. */
const SKIPPED = /^(script|style|noscript|template|svg|input|textarea|select|iframe|object|embed)$/;
/** On a copy that is not inline: its `display`, or `flex-row` if its children are side by side. */
export const BLOCK = "data-block";
/** On a copy whose spaces and line breaks are drawn as they are written. */
const VERBATIM = "data-verbatim";

/** How much of a huge list is copied. */
export interface Allowance {
  /** Characters of each list. */
  chars: number;
  /** Set once rows have been left out. */
  exceeded?: boolean;
}

function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) {
    return element.assignedNodes();
  }
  if (element instanceof HTMLDetailsElement && !element.open) {
    return element.querySelectorAll(":scope > summary");
  }
  const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
  if (shadow) findGenerated(shadow);
  return shadow ? shadow.childNodes : (placedRows(element) ?? element.childNodes);
}

/** Copies what the person can see into an inert document, with shadow trees flattened. */
export function copyVisible(from: Element, into: Element, allowance: Allowance): void {
  const own = getComputedStyle(from);
  if (own.contentVisibility === "hidden" && own.display !== "inline") return;
  const showsText =
    own.visibility === "visible" && /^(none)?$/.test(own.getPropertyValue("-webkit-text-security"));
  if (from.localName === "math") {
    if (showsText) into.append(formulaOf(from));
    return;
  }
  if (from.matches("code, div, td") && own.whiteSpaceCollapse === "preserve")
    into.setAttribute(VERBATIM, "");
  const isStyled = showsText && mayHaveGenerated(from);
  if (isStyled) into.append(generatedText(from, "::before"));
  const isHuge = isHugeList(from);
  let chars = 0;
  for (const node of childrenOf(from)) {
    if (isHuge) chars += into.lastChild?.textContent?.trim().length ?? 0;
    if (chars > allowance.chars) {
      allowance.exceeded = true;
      break;
    }
    if (node instanceof Text && showsText) into.append(node.data);
    if (!(node instanceof Element) || SKIPPED.test(node.localName)) continue;
    const style = getComputedStyle(node);
    const { display } = style;
    if (display === "none") continue;
    const math = node.ariaHidden === "true" ? formulaBeside(node) : undefined;
    if (math) {
      if (!math.checkVisibility()) into.append(formulaOf(math));
      continue;
    }
    const copy = into.appendChild(into.ownerDocument.importNode(node));
    const holdsFormula =
      node.firstElementChild?.localName === "math" && style.position === "absolute";
    if (!/^(inline|contents|ruby|math)/.test(display) && !holdsFormula) {
      const isRow = display === "flex" && style.flexDirection.startsWith("row");
      copy.setAttribute(BLOCK, isRow ? "flex-row" : display);
    }
    copyVisible(node, copy, allowance);
    const marks = marksOf(node, style);
    if (!marks || !copy.textContent?.trim()) continue;
    copy.prepend(marks[0]);
    copy.append(marks[1]);
  }
  if (isStyled) into.append(generatedText(from, "::after"));
}

export function textOf(root: Node): string {
  return linesOf(root, () => false);
}

/** The text, with each element that passes the test on one line. */
export function linesOf(root: Node, isOneLine: (element: Element) => boolean): string {
  const parts: string[] = [];
  const spans = new Spans();
  const repeated = (above: Filler): string => clip(squash(above?.textContent ?? ""), MAX_REPEATED);
  const visit = (node: Node, verbatim: boolean, joined: boolean): void => {
    if (node instanceof Text) {
      // A no-break space shields the indentation of code from the tidying below.
      parts.push(verbatim ? node.data.replaceAll(" ", "\u00a0") : node.data.replace(/\s+/g, " "));
    }
    if (!(node instanceof Element)) return;
    const isCell = node.getAttribute(BLOCK) === "table-cell";
    const isBlock = node.hasAttribute(BLOCK) || /^(br|p|div)$/.test(node.localName);
    const edge = isBlock && !isCell ? (joined ? " " : "\n") : "";
    const joins = joined || (isBlock && isOneLine(node));
    const keeps = verbatim || node.localName === "pre" || node.hasAttribute(VERBATIM);
    parts.push(isCell && node.previousElementSibling ? " | " : edge);
    const fillers = isCell ? spans.around(node) : undefined;
    for (const above of fillers?.before ?? []) parts.push(repeated(above), " | ");
    if (node.localName === "button") parts.push(" ");
    for (const child of node.childNodes) visit(child, keeps, joins);
    for (const above of fillers?.after ?? []) parts.push(" | ", repeated(above));
    parts.push(edge);
  };
  visit(root, false, false);
  const lines = parts
    .join("")
    .replace(/[\u00ad\u200b]/g, "")
    .replace(/ +/g, " ")
    .split("\n");
  const tidy = lines.map((line) => line.replace(/^ | $/g, "").replaceAll("\u00a0", " "));
  return tidy.filter((line) => line.trim() !== "").join("\n");
}
