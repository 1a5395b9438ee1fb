/**
 * What an element is called.
 *
 * This follows the accessible-name rules in outline only. `dom-accessibility-api` follows them
 * in full, but it cannot see into closed shadow roots and it copies the values of fields,
 * secret ones included, into the names of their neighbours.
 */

import { squash } from "../../text/strings";
import { childrenOf, scannedShadowOf } from "../dom";
import { formulaOf } from "./formula";
import { generatedText, mayHaveGenerated } from "./generated";
import { touch } from "./geometry";
import { marksOf } from "./marks";

/** Content longer than this is read as text of its own rather than as a name. */
const MAX_NAME = 150;
const SILENT = new Set([
  "desc",
  "input",
  "select",
  "textarea",
  "script",
  "style",
  "noscript",
  "template",
]);
const STRUCTURE =
  "a[href], button, input, select, textarea, iframe, h1, h2, h3, h4, h5, h6, " +
  "[role=button], [role=link], [role=checkbox], [role=group], [role=menu], [role=option]";

export interface Content {
  text: string;
  /** It is long, or holds controls or headings, so a name cannot stand in for it. */
  complex: boolean;
}

export function contentOf(root: Element): Content {
  const content: Content = { text: "", complex: false };
  /** The last text, if only the edges of boxes have come since, and where it ends. */
  let previous: { text: Text; end: number } | undefined;
  const add = (text: Text): void => {
    const edges = previous && content.text.slice(previous.end);
    if (previous && edges && !edges.trim() && /^\S/.test(text.data) && touch(previous.text, text)) {
      content.text = content.text.slice(0, previous.end);
    }
    content.text += text.data.replace(/\s+/g, " ");
    previous = /\S$/.test(text.data) ? { text, end: content.text.length } : undefined;
  };
  const gather = (element: Element): void => {
    if (element.localName === "math") {
      content.text += formulaOf(element);
      return;
    }
    const isStyled = mayHaveGenerated(element);
    if (isStyled) content.text += generatedText(element, "::before");
    for (const child of childrenOf(element, scannedShadowOf(element))) {
      if (content.text.length > MAX_NAME) return;
      if (child instanceof Text) add(child);
      if (!(child instanceof Element) || child.ariaHidden === "true") continue;
      const style = getComputedStyle(child);
      const { display, visibility } = style;
      if (display === "none" || visibility !== "visible") continue;
      content.complex ||= child.matches(STRUCTURE);
      if (SILENT.has(child.localName)) continue;
      // A relative time gains a label when it is pointed at, and its link must keep its name.
      const label = child.hasAttribute("datetime")
        ? null
        : (child.ariaLabel ?? child.getAttribute("alt"));
      const gap = label || child.localName === "br" || !/^(inline|contents)$/.test(display);
      if (gap) content.text += ` ${label ?? ""}`;
      if (!label) {
        const marks = marksOf(child, style);
        content.text += marks?.[0] ?? "";
        gather(child);
        content.text += marks?.[1] ?? "";
      }
      if (gap) content.text += " ";
    }
    if (isStyled) content.text += generatedText(element, "::after");
  };
  gather(root);
  // A task keeps its name when it is struck out whole.
  const text = squash(content.text.replace(/[\u00ad\u200b\p{Co}]/gu, "")).replace(
    /^~~ ?([^~]*?) ?~~$/,
    "$1",
  );
  return { text, complex: content.complex || content.text.length > MAX_NAME };
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  // The browser searches the whole document for them, which adds up over many buttons.
  const mayHave = "labels" in element && (element.id !== "" || element.closest("label") !== null);
  return mayHave && element.labels instanceof NodeList
    ? [...(element.labels as NodeListOf<HTMLLabelElement>)]
    : [];
}

export function labelledBy(element: Element): Element[] {
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/);
  if (!ids) return [];
  return ids.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
}

function textOfAll(elements: readonly Element[]): string {
  if (elements.length === 0) return "";
  return squash(elements.map((element) => contentOf(element).text).join(" "));
}

export function labelOf(element: Element): string {
  return textOfAll(labelsOf(element));
}

/** The name that the author gave, as opposed to one taken from the content. */
export function givenName(element: Element): string {
  return (
    textOfAll(labelledBy(element)) ||
    squash(element.ariaLabel ?? "") ||
    labelOf(element) ||
    squash(nativeName(element))
  );
}

function nativeName(element: Element): string {
  if (element instanceof HTMLInputElement && /^(submit|reset|button)$/.test(element.type)) {
    return element.value || element.type;
  }
  if (element instanceof HTMLTableElement) return element.caption?.textContent ?? "";
  return element.getAttribute("alt") ?? "";
}

/** What to call an element that has neither a given name nor content. */
export function lastResortName(element: Element): string {
  const hints = ["placeholder", "aria-placeholder", "data-placeholder", "title", "name"];
  const hint = hints.map((name) => element.getAttribute(name)).find(Boolean);
  const tooltip = hint ?? element.querySelector(":scope > img[title]")?.getAttribute("title");
  return squash(tooltip ?? testIdOf(element) ?? element.id);
}

export function testIdOf(element: Element): string | undefined {
  for (const name of ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"]) {
    const id = element.getAttribute(name);
    if (id) return id;
  }
  return undefined;
}
