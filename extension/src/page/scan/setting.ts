/** How an element's role and style bear on everything in it. */

import type { Setting } from "./lines";
import { isStruck } from "./marks";

const REPEATED = /^(article|listitem|option|row|treeitem)$/;
const NOWHERE = { top: 0, bottom: 0 };

/** The setting of the document. It names every field, since objects of one shape copy fastest. */
export function outermost(): Setting {
  const band = { top: 0, bottom: innerHeight || Number.POSITIVE_INFINITY };
  return {
    ...{ depth: 0, band, cursor: "auto", indent: 0, heading: undefined, row: undefined },
    ...{ modal: false, alert: false, inside: false, listed: false, navigation: false },
    ...{
      preformatted: false,
      muted: false,
      transparent: false,
      abreast: false,
      scrolls: false,
      struck: false,
    },
  };
}

/** The setting inside the element, or nothing when its content is folded out of sight. */
export function refine(
  outer: Setting,
  element: Element,
  role: string | undefined,
  style: CSSStyleDeclaration,
  display: string,
): Setting | undefined {
  const setting = { ...outer };
  setting.depth++;
  setting.scrolls = false;
  setting.cursor = style.cursor;
  // Something that is fading in is about to be seen.
  if (style.opacity === "0" && element.getAnimations().length === 0) setting.transparent = true;
  if (display !== "contents") setting.abreast = false;
  if (display !== "inline" && display !== "contents") {
    if (style.contentVisibility === "hidden") return undefined;
    if (style.position === "fixed") setting.band = { top: 0, bottom: innerHeight };
    const { overflowY } = style;
    if (overflowY !== "visible" && !isPageRoot(element)) {
      setting.scrolls = overflowY === "auto" || overflowY === "scroll";
      const box = element.getBoundingClientRect();
      const empty = box.height === 0 || box.width === 0;
      if (empty && element.getAnimations().length === 0 && !holdsFloating(element))
        return undefined;
      const { top, bottom } = setting.band;
      setting.band = { top: Math.max(top, box.top), bottom: Math.min(bottom, box.bottom) };
    }
    if (setting.band.top < setting.band.bottom && isFarOff(element)) setting.band = NOWHERE;
    setting.preformatted = style.whiteSpaceCollapse !== "collapse";
    setting.abreast = display.endsWith("flex") && style.flexDirection.startsWith("row");
    setting.listed ||= !element.matches("a, button, input") && hasTwin(element);
  }
  const live = element.ariaLive;
  if (live === "assertive" || live === "polite") setting.alert = true;
  setting.struck ||= isStruck(element, style);
  if (role) applyRole(setting, element, role);
  return setting;
}

function applyRole(setting: Setting, element: Element, role: string): void {
  if (REPEATED.test(role)) setting.listed = true;
  if (role === "navigation") setting.navigation = true;
  if (role === "heading" && !setting.navigation) {
    setting.heading = Math.min(Number(element.ariaLevel ?? element.localName[1]) || 2, 6);
  } else if (role === "listitem") {
    setting.indent = Math.min(setting.indent + 1, 8);
  } else if (role === "row") {
    // A row that holds whole tables or sections is page layout, not data.
    const layout = element.querySelector("table, h1, h2, h3");
    const data = element.querySelector("td, [role=cell], [role=gridcell]");
    setting.row = layout ? undefined : data ? "body" : "head";
  } else if (role === "dialog" || role === "alertdialog") {
    setting.modal = true;
  } else if (role === "alert" || role === "status") {
    setting.alert = true;
  }
}

/** Spares measuring each line of a section that is nowhere near the view. */
function isFarOff(element: Element): boolean {
  if (element.childElementCount < 2 || isPageRoot(element)) return false;
  const { top, bottom, height } = element.getBoundingClientRect();
  return (
    height > 0 &&
    (top > 2 * innerHeight || (bottom < -innerHeight && height >= element.scrollHeight - 1))
  );
}

function isPageRoot(element: Element): boolean {
  return element === document.documentElement || element === document.body;
}

/** An empty box does not clip a fixed child, which is how many overlays are mounted. */
function holdsFloating(element: Element): boolean {
  return [...element.children].some((child) => getComputedStyle(child).position === "fixed");
}

/** Whether a neighbour was stamped from the same template, as the rows of a list are. */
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
