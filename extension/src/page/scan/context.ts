/** How an element's role and style bear on everything in it. */

import { editContextOf, widgetOf } from "../dom/widgets";
import { isFarOff } from "./geometry";
import type { ScanContext } from "./lines";
import { isStruck } from "./marks";

const REPEATED = /^(article|listitem|option|row|treeitem)$/;
const MAX_FLOATING_SEARCH = 30;
const NOWHERE = { top: 0, bottom: 0 };

/** The context of the document. It names every field, since objects of one shape copy fastest. */
export function rootContext(): ScanContext {
  const band = { top: 0, bottom: innerHeight || Number.POSITIVE_INFINITY };
  return {
    ...{ depth: 0, band, cursor: "auto", indent: 0, heading: undefined, row: undefined },
    ...{ modal: false, alert: false, inside: false, listed: false, navigation: false },
    ...{
      preformatted: false,
      muted: false,
      transparent: false,
      sideBySide: false,
      scrolls: false,
      floats: false,
      struck: false,
      said: undefined,
      editing: false,
      clipped: false,
    },
  };
}

/** The context inside the element, or nothing when its content is folded out of sight. */
export function contextInside(
  outer: ScanContext,
  element: Element,
  role: string | undefined,
  style: CSSStyleDeclaration,
  display: string,
): ScanContext | undefined {
  const context = { ...outer };
  context.depth++;
  context.scrolls = false;
  context.floats = false;
  context.cursor = style.cursor;
  // Something that is fading in is about to be seen.
  if (style.opacity === "0" && element.getAnimations().length === 0) context.transparent = true;
  if (display !== "contents") context.sideBySide = false;
  if (display !== "inline" && display !== "contents") {
    if (style.contentVisibility === "hidden") return undefined;
    const { position } = style;
    context.floats = position === "fixed" || position === "absolute";
    if (position === "fixed") {
      context.band = { top: 0, bottom: innerHeight };
      context.clipped = false;
      context.modal ||= isBackdrop(element, style);
    }
    const { overflowY } = style;
    if (overflowY !== "visible" && !isPageRoot(element)) {
      context.scrolls = overflowY === "auto" || overflowY === "scroll";
      const box = element.getBoundingClientRect();
      const empty = (box.height === 0 || box.width === 0) && !takesInputFor(element);
      if (empty && element.getAnimations().length === 0) {
        if (!holdsFloating(element)) return undefined;
        context.clipped = true;
      }
      const { top, bottom } = context.band;
      context.band = { top: Math.max(top, box.top), bottom: Math.min(bottom, box.bottom) };
    }
    if (context.band.top < context.band.bottom && isFarGroup(element)) context.band = NOWHERE;
    context.preformatted = style.whiteSpaceCollapse !== "collapse";
    context.sideBySide = display.endsWith("flex") && style.flexDirection.startsWith("row");
    context.listed ||= !element.matches("a, button, input") && hasTwin(element);
  }
  if (element.localName === "code") context.preformatted = style.whiteSpaceCollapse !== "collapse";
  const live = element.ariaLive;
  if (live === "assertive" || live === "polite") context.alert = true;
  context.struck ||= isStruck(element, style);
  if (role) applyRole(context, element, role);
  return context;
}

function applyRole(context: ScanContext, element: Element, role: string): void {
  if (REPEATED.test(role)) context.listed = true;
  if (role === "navigation") context.navigation = true;
  if (role === "heading" && !context.navigation) {
    context.heading = Math.min(Number(element.ariaLevel ?? element.localName[1]) || 2, 6);
  } else if (role === "listitem") {
    context.indent = Math.min(context.indent + 1, 8);
  } else if (role === "row") {
    // A row that holds whole tables or sections is page layout, not data.
    const layout = element.querySelector("table, h1, h2, h3");
    const data = element.querySelector("td, [role=cell], [role=gridcell]");
    context.row = layout ? undefined : data ? "body" : "head";
  } else if (role === "dialog" || role === "alertdialog") {
    context.modal = true;
  } else if (role === "alert" || role === "status") {
    context.alert = true;
  }
}

/** Spares measuring each line of a section that is nowhere near the view. */
function isFarGroup(element: Element): boolean {
  if (element.childElementCount < 2 || isPageRoot(element)) return false;
  return isFarOff(element, element.getBoundingClientRect());
}

function isPageRoot(element: Element): boolean {
  return element === document.documentElement || element === document.body;
}

/** An editor or a terminal is known by its input, which has no size. An unnamed one may be a trap. */
function takesInputFor(element: Element): boolean {
  return Boolean((element.ariaLabel || editContextOf(element)) && widgetOf(element));
}

/** An empty box does not clip what is fixed in it, which is how many overlays are mounted. */
function holdsFloating(element: Element): boolean {
  const inner = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  for (let left = MAX_FLOATING_SEARCH; left > 0 && inner.nextNode(); left--) {
    if (getComputedStyle(inner.currentNode as Element).position === "fixed") return true;
  }
  return false;
}

/** A layer that dims the whole page makes a dialog of what it holds, with or without a role. */
function isBackdrop(layer: Element, style: CSSStyleDeclaration): boolean {
  const isTranslucent = /[,/] 0\.\d+\)$/.test(style.backgroundColor);
  if (!isTranslucent || style.pointerEvents === "none") return false;
  const { clientWidth, clientHeight } = layer;
  return clientWidth >= innerWidth * 0.95 && clientHeight >= innerHeight * 0.95;
}

/** Whether a neighbour was made from the same template, as the rows of a list are. */
function hasTwin(element: Element): boolean {
  if (element.childElementCount === 0 && !element.hasAttribute("style")) return false;
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) =>
      other?.localName === element.localName &&
      other.className === element.className &&
      other.childElementCount === element.childElementCount,
  );
}

/** How far an inner pane is scrolled, if it has room to. */
export function scrollState(element: Element): string | undefined {
  const range = element.scrollHeight - element.clientHeight;
  if (range < 20) return undefined;
  return `scrolled ${Math.round((100 * Math.abs(element.scrollTop)) / range)}%`;
}
