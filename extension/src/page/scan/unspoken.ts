/** What `aria-hidden` keeps from a screen reader is often text that everyone else sees. */

import { squash } from "../../text/strings";
import { isShown } from "../dom";
import { formulaBeside } from "./formula";
import { isGlyph } from "./generated";

const USABLE = "a[href], button, input, select, textarea, iframe, [tabindex], [contenteditable]";
const GUTTER = /gutter|line-?numbers/i;

function lettersOf(text: string | null | undefined): string {
  return (text ?? "").replace(/[^\p{L}\d]/gu, "").toLowerCase();
}

/** Whether an `aria-hidden` element shows words that nothing beside it says. */
export function showsOwnText(element: Element, style: CSSStyleDeclaration): boolean {
  // With controls, it is the page behind a dialog or a slide that is out of sight.
  if (element.matches(USABLE) || element.querySelector(USABLE)) return false;
  const text = element.textContent ?? "";
  const letters = lettersOf(text);
  if (!letters || isGlyph(text, style) || formulaBeside(element)) return false;
  if (GUTTER.test(element.getAttribute("class") ?? "")) return false;
  const { width, right, left } = element.getBoundingClientRect();
  if (width <= 1 || right <= 0 || left >= innerWidth) return false;
  return ![element.previousElementSibling, element.nextElementSibling].some((other) => {
    if (!other?.checkVisibility()) return false;
    const said = lettersOf(other.textContent);
    if (other.ariaHidden === "true" || !said.includes(letters)) return false;
    return said === letters || other.getBoundingClientRect().width <= 1;
  });
}

/** Words that are shown before a control's own and are not in its name, such as a chapter's number. */
export function unspokenLead(control: Element, name: string): Element | undefined {
  const lead = control.firstElementChild;
  if (lead?.ariaHidden !== "true" || lead.firstElementChild) return undefined;
  if (lead.previousSibling?.textContent?.trim() || !lead.nextSibling || !isShown(lead))
    return undefined;
  const isSaid = isSaidIn(name, squash(lead.textContent ?? ""));
  return !isSaid && showsOwnText(lead, getComputedStyle(lead)) ? lead : undefined;
}

/** Whether a control's name says this text of its content. One letter is taken for an icon. */
export function isSaidIn(name: string, text: string): boolean {
  if (name === text || /^[^\p{L}\d]*\p{L}?$/u.test(text)) return true;
  if (/^\d+$/.test(text)) return name.split(/\D+/).includes(text);
  return name.toLowerCase().includes(text.toLowerCase());
}
