/** Things to click or drop on that no role, handler or cursor of their own gives away. */

import { clip } from "../../text/strings";
import { contentOf, givenName } from "./names";

const MAX_CHOICES = 500;
const MAX_CAPTION = 150;
const MAX_WRAPPERS = 3;
const MIN_ZONE = { width: 60, height: 24 };
const MAX_ZONE_NAME = 60;
const ZONE_CLASS = /drop[-_]?(zone|area|target|list)|droppable|sortable/i;
const ZONE_ATTRIBUTES = "[ondrop], [dropzone], [data-rbd-droppable-id], [data-rfd-droppable-id]";

/** The items of a clickable element that is really a list, whose one handler serves them all. */
export function choicesIn(clickable: Element): Element[] {
  let list = clickable;
  for (let depth = 0; list.childElementCount === 1 && depth < MAX_WRAPPERS; depth++) {
    if (hasOwnText(list)) return [];
    list = list.firstElementChild ?? list;
  }
  const count = list.childElementCount;
  if (count < 2 || count > MAX_CHOICES || hasOwnText(list) || !(list instanceof HTMLElement)) {
    return [];
  }
  const items = [...list.children];
  const [first] = items;
  if (!first || !items.every((item) => isSameKind(item, first))) return [];
  if (first.matches("li, tr")) return items;
  if (first.matches("td, th, p, [role]")) return [];
  // A handler tells its items apart by an id or by data. Unmarked, a pair is a title and a subtitle.
  const isLetters = items.every((item) => item.textContent?.length === 1);
  return items.every(isMarked) || (count > 2 && !isLetters && !isWords(first)) ? items : [];
}

/** In a list that the arrow keys move through, Tab skips every item but one. */
export function isRovingItem(element: Element): boolean {
  if (element.getAttribute("tabindex") !== "-1" || element.childElementCount > 1) return false;
  const isCaption = element.matches("div, span, li") && !element.hasAttribute("role");
  const { length } = element.textContent?.trim() ?? "";
  return isCaption && length > 0 && length <= MAX_CAPTION;
}

/** A line between the items of a menu shares their cursor. */
export function isDivider(element: Element): boolean {
  return /^(separator|presentation|none)$/.test(element.role ?? "") && !element.firstChild;
}

function hasOwnText(element: Element): boolean {
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text && child.data.trim()) return true;
  }
  return false;
}

function isSameKind(one: Element, other: Element): boolean {
  return one.localName === other.localName && one.classList[0] === other.classList[0];
}

function isMarked(item: Element): boolean {
  // Vue and Astro put a `data-` attribute without a value on every element.
  return [...item.attributes].some(({ name, value }) => value && /^(id$|data-)/.test(name));
}

function isWords(item: Element): boolean {
  return Boolean(item.textContent) && getComputedStyle(item).display === "inline";
}

/** The name of an empty place to drop things on, such as a board's column without cards. */
export function dropZoneName(empty: Element): string | undefined {
  const isDeclared =
    ZONE_CLASS.test(empty.getAttribute("class") ?? "") || empty.matches(ZONE_ATTRIBUTES);
  if (!isDeclared && empty.classList.length === 0 && !empty.matches("ul, ol")) return undefined;
  if (empty.clientHeight < MIN_ZONE.height || empty.clientWidth < MIN_ZONE.width) return undefined;
  if (!isDeclared && !hasFilledCounterpart(empty)) return undefined;
  const header = [...(empty.parentElement?.children ?? [])]
    .filter((other) => !isSameKind(other, empty))
    .map((other) => contentOf(other.querySelector("h1, h2, h3, h4, h5, h6") ?? other).text)
    .find(Boolean);
  return clip(givenName(empty) || header || empty.id, MAX_ZONE_NAME);
}

/** Whether the same place in a column beside this one holds cards. */
function hasFilledCounterpart(empty: Element): boolean {
  const holdsCards = (other: Element): boolean => {
    const card = other.firstElementChild;
    if (!card || !isSameKind(other, empty) || hasOwnText(other)) return false;
    const isBeside =
      Math.abs(other.getBoundingClientRect().top - empty.getBoundingClientRect().top) <
      empty.clientHeight;
    return isBeside && card.matches("div, li, article, a") && contentOf(card).text !== "";
  };
  let column: Element | null = empty;
  for (let depth = 0; column?.parentElement && depth < MAX_WRAPPERS; depth++) {
    const own = column;
    const { children }: Element = column.parentElement;
    if (children.length > MAX_CHOICES) return false;
    const places = [...children]
      .filter((other) => other !== own && isSameKind(other, own))
      .flatMap((other) => (depth === 0 ? other : [...other.getElementsByTagName(empty.localName)]));
    if (places.some(holdsCards)) return true;
    column = column.parentElement;
  }
  return false;
}
