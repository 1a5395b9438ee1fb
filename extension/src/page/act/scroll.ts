/** Scrolls the page or one of its panes. */

import { closest, elementAt, queryAll } from "../dom";
import { elementOf } from "../dom/nodes";

/** A step keeps a little of the last view for context. */
const STEP = 0.85;

export type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";

export interface Scrolled {
  moved: boolean;
  percent: number;
}

export function scrolls(element: Element, sideways: boolean): boolean {
  const room = sideways
    ? element.scrollWidth - element.clientWidth
    : element.scrollHeight - element.clientHeight;
  if (room < 2) return false;
  if (element === document.scrollingElement) return true;
  return /auto|scroll/.test(getComputedStyle(element)[sideways ? "overflowX" : "overflowY"]);
}

/** The pane that a wheel would turn over the element, or else the largest one there is. */
function paneFor(start: Element | null, sideways: boolean): Element {
  const page = document.scrollingElement ?? document.documentElement;
  if (!start && scrolls(page, sideways)) return page;
  const from = start ?? elementAt(innerWidth / 2, innerHeight / 2);
  const around = from && closest(from, (at) => scrolls(at, sideways));
  if (around) return around;
  const area = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  const panes = queryAll(start ?? page, "*").filter((at) => scrolls(at, sideways));
  return panes.sort((a, b) => area(b) - area(a))[0] ?? page;
}

export function scroll(node: number | null, way: Direction, pixels: number | null): Scrolled {
  const sideways = way === "left" || way === "right";
  const pane = paneFor(node === null ? null : elementOf(node), sideways);
  const position = (): number => (sideways ? pane.scrollLeft : pane.scrollTop);
  const view = sideways ? pane.clientWidth : pane.clientHeight;
  const whole = sideways ? pane.scrollWidth : pane.scrollHeight;
  const distance = way === "top" || way === "bottom" ? whole : (pixels ?? view * STEP);
  const delta = /up|left|top/.test(way) ? -distance : distance;
  const before = position();
  pane.scrollBy({ [sideways ? "left" : "top"]: delta, behavior: "instant" });
  // A hidden page is not told that it scrolled, and a virtual list would not draw its new rows.
  if (document.hidden)
    (pane === document.scrollingElement ? document : pane).dispatchEvent(
      new Event("scroll", { bubbles: pane === document.scrollingElement }),
    );
  const percent = Math.round((100 * Math.abs(position())) / Math.max(whole - view, 1));
  return { moved: position() !== before, percent };
}

export function reveal(node: number): void {
  elementOf(node).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
