/** Injected to read a page: an article without its surroundings, or else all that is visible. */

import { isProbablyReaderable, Readability } from "@mozilla/readability";

const MAX_CHARS = 1_000_000;
/** Readability takes seconds on pages larger than this. */
const MAX_ARTICLE_ELEMENTS = 8000;
/** Form controls are left out, and with them any secret that they hold. */
const SKIPPED = /^(script|style|noscript|template|svg|input|textarea|select|iframe|object|embed)$/;
const SURROUNDINGS = "nav, aside, footer, [role=navigation], [role=complementary]";
const BLOCK = "data-block";

export interface Reading {
  url: string;
  text: string;
  isTop: boolean;
  /** The page is not an article, and has frames that may hold more of its text. */
  hasFrames: boolean;
}

export default function read(): Reading | null {
  const isTop = window === window.top;
  if (!isTop && (innerWidth < 50 || innerHeight < 20)) return null;
  const copy = document.implementation.createHTMLDocument(document.title);
  if (document.body) copyVisible(document.body, copy.body);

  const article = articleOf(copy);
  return {
    url: /^https?:/.test(location.protocol) ? location.href : origin,
    text: (article ?? textOf(copy.body)).slice(0, MAX_CHARS),
    isTop,
    hasFrames: article === undefined && window.length > 0,
  };
}

function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) {
    return element.assignedNodes();
  }
  if (element instanceof HTMLDetailsElement && !element.open) {
    return element.querySelectorAll(":scope > summary");
  }
  const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
  return (shadow || element).childNodes;
}

/** Copies what the person can see into an inert document, with shadow trees flattened. */
function copyVisible(from: Element, into: Element): void {
  const { visibility, webkitTextSecurity } = getComputedStyle(from) as CSSStyleDeclaration & {
    webkitTextSecurity?: string;
  };
  const showsText = visibility === "visible" && (webkitTextSecurity ?? "none") === "none";
  for (const node of childrenOf(from)) {
    if (node instanceof Text && showsText) into.append(node.data);
    if (!(node instanceof Element) || SKIPPED.test(node.localName)) continue;
    const { display } = getComputedStyle(node);
    if (display === "none") continue;
    const copy = into.appendChild(into.ownerDocument.importNode(node));
    if (!/^(inline|contents|ruby)/.test(display)) copy.setAttribute(BLOCK, display);
    copyVisible(node, copy);
  }
}

function articleOf(page: Document): string | undefined {
  if (page.querySelectorAll("*").length > MAX_ARTICLE_ELEMENTS || !isProbablyReaderable(page)) {
    return undefined;
  }
  const core = page.cloneNode(true) as Document;
  for (const part of core.querySelectorAll(SURROUNDINGS)) part.remove();
  const whole = textOf(core.body);
  const article = new Readability(core, { serializer: (node: Node): Node => node }).parse();
  const text = article?.content ? textOf(article.content) : "";
  // An app with one long paragraph is not an article, and would lose the rest of its text.
  return text.length * 2 >= whole.length ? text : undefined;
}

function textOf(root: Node): string {
  const parts: string[] = [];
  const visit = (node: Node, verbatim: boolean): void => {
    if (node instanceof Text) {
      // A no-break space shields the indentation of code from the tidying below.
      parts.push(verbatim ? node.data.replaceAll(" ", "\u00a0") : node.data.replace(/\s+/g, " "));
    }
    if (!(node instanceof Element)) return;
    const isCell = node.getAttribute(BLOCK) === "table-cell";
    const isBlock = node.hasAttribute(BLOCK) || /^(br|p|div)$/.test(node.localName);
    const edge = isBlock && !isCell ? "\n" : "";
    parts.push(isCell && node.previousElementSibling ? " | " : edge);
    if (node.localName === "button") parts.push(" ");
    for (const child of node.childNodes) visit(child, verbatim || node.localName === "pre");
    parts.push(edge);
  };
  visit(root, false);
  const lines = parts.join("").replace(/ +/g, " ").split("\n");
  const tidy = lines.map((line) => line.replace(/^ | $/g, "").replaceAll("\u00a0", " "));
  return tidy.filter((line) => line.trim() !== "").join("\n");
}
