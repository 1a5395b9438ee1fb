/** Finds a point where a person could click an element, or says what is in the way. */

import { closest, contains, elementAt, isDisabled, isFrame, isShown } from "../dom";
import { mayBeMoving } from "../dom/activity";
import { nextFrame } from "../dom/clock";
import { frameIdOf } from "../dom/frames";
import { connected, Detached, elementOf, isFollowed } from "../dom/nodes";
import { holderOf, isPiece, visibleRangeOf } from "../dom/phrases";
import { widgetOf } from "../dom/widgets";
import { partOf } from "../scan/inspect";
import type { Part, Point } from "../scan/model";
import { labelsOf } from "../scan/names";
import { isSliding, waitForNeighbours } from "./motion";

const INTERACTIVE = "a[href], button, input, select, textarea, iframe, [role=button], [role=link]";
/** Where to try in a box, as fractions of its size. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;

export type Obstacle =
  | { obstacle: "hidden" | "disabled" | "moving" | "out of view" }
  | { obstacle: "covered"; by: Part };

export interface ClickPoint {
  point: Point;
  opensTab: boolean;
  /** Input at the point would go to a child frame. */
  entersFrame: boolean;
  /** A press that lands elsewhere will be stopped. */
  guarded?: true;
}

export type Reach = ClickPoint | Obstacle;

/** A `pointer` may rest on a disabled control; a `field` may lie under its own placeholder. */
export type Need = "click" | "pointer" | "field" | "place";

/** With `words`, the point is where those are in the element. */
export async function reach(node: number, need: Need, words: string | null): Promise<Reach> {
  const element = elementOf(node);
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const button = control.closest("button") ?? control;
  if ((need === "click" || need === "field") && isDisabled(button)) return { obstacle: "disabled" };
  const range = words ? visibleRangeOf(element, words) : captionOf(element);
  const holder = range && holderOf(range);
  const surface = (holder && surfaceOf(holder)) ?? surfaceOf(element);
  if (!surface) return { obstacle: "hidden" };
  const look = (): Reach => {
    if (!surface.isConnected) throw new Detached();
    return aimAtText(range, element) ?? aim(surface, element, need);
  };

  let found = look();
  if ("obstacle" in found) {
    // The middle of the view is clear of sticky headers and footers.
    surface.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
    found = look();
  }
  if ("obstacle" in found || need === "field" || need === "place") return found;
  if (isFollowed(node) || !mayBeMoving()) return found;
  // A button that pulses in place keeps its centre, and can be clicked.
  const centre = (): string => {
    const { x, y, width, height } = surface.getBoundingClientRect();
    return `${Math.round(x + width / 2)} ${Math.round(y + height / 2)}`;
  };
  const before = centre();
  await waitForNeighbours(surface, found.point);
  await nextFrame();
  const still = before === centre() && (document.hidden || !isSliding(surface));
  return still || !surface.isConnected ? look() : { obstacle: "moving" };
}

/** The middle of a tree's item may be one of its children, or blank space that takes no click. */
function captionOf(item: Element): Range | undefined {
  if (item.role !== "treeitem") return undefined;
  const texts = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const holder = text.parentElement;
    if (!holder || !/[\p{L}\d]/u.test(text.textContent ?? "") || !isShown(holder)) continue;
    if (holder.closest("[role=treeitem]") !== item || holder.closest("button")) continue;
    const range = new Range();
    range.selectNodeContents(text);
    return range;
  }
  return undefined;
}

function aimAtText(range: Range | undefined, element: Element): ClickPoint | undefined {
  const holder = range && holderOf(range);
  for (const point of [...(range?.getClientRects() ?? [])].slice(0, 4).flatMap(pointsIn)) {
    const hit = elementAt(point.x, point.y);
    // A button may lie over the text, as one does at the end of a row.
    const isText = hit && holder && (contains(hit, holder) || !hit.closest(INTERACTIVE));
    if (isText && lands(hit, element)) return clickPoint(point, hit);
  }
  return undefined;
}

/** For each element, whether the words are its title or, with `anyChild`, a child's whole text. */
export function arePieces(nodes: [number, anyChild: boolean][], words: string): boolean[] {
  return nodes.map(([node, anyChild]) => {
    const element = connected(node);
    return element !== undefined && isPiece(element, words, anyChild);
  });
}

/** What is drawn for the element: itself, or the label that stands in for a tiny input. */
function surfaceOf(element: Element): Element | undefined {
  const widget = widgetOf(element);
  if (widget) return widget;
  const boxed = closest(element, (at) => getComputedStyle(at).display !== "contents") ?? element;
  const sized = (least: number) => (candidate: Element) => {
    const box = candidate.getBoundingClientRect();
    return isShown(candidate) && box.width > least && box.height > least && box.right > 0;
  };
  const candidates = [boxed, ...labelsOf(element), ...element.children];
  return candidates.find(sized(2)) ?? candidates.find(sized(0));
}

function aim(surface: Element, element: Element, need: Need): Reach {
  const points = [...surface.getClientRects()].slice(0, 4).flatMap(pointsIn);
  let cover: Element | undefined;
  let fallback: ClickPoint | undefined;
  for (const point of points) {
    const hit = elementAt(point.x, point.y);
    if (!hit) continue;
    if (
      need !== "place" &&
      !lands(hit, element) &&
      !(need === "field" && decorates(hit, element))
    ) {
      cover ??= hit;
      continue;
    }
    // The middle of a card may be its Delete button; prefer the card itself.
    const inner = closest(hit, (at) => at === surface || at.matches(INTERACTIVE));
    if (inner === surface || !inner || !contains(surface, inner)) return clickPoint(point, hit);
    fallback ??= clickPoint(point, hit);
  }
  if (fallback) return fallback;
  return cover ? coveredBy(cover) : { obstacle: "out of view" };
}

function clickPoint(point: Point, hit: Element): ClickPoint {
  return { point, opensTab: opensTab(hit), entersFrame: isFrame(hit) };
}

function opensTab(hit: Element): boolean {
  const link = closest(hit, (at) => at.matches("a[href]"));
  return link instanceof HTMLAnchorElement && link.target === "_blank";
}

function pointsIn(box: DOMRect): Point[] {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  if (width <= 0 || height <= 0) return [];
  return SPOTS.map(([x, y]) => ({ x: left + width * x, y: top + height * y }));
}

/** Whether a click on `hit` counts as a click on `element`. */
export function lands(hit: Element, element: Element): boolean {
  if ([element, ...labelsOf(element)].some((surface) => contains(surface, hit))) return true;
  const widget = widgetOf(element);
  if (widget && contains(widget, hit)) return true;
  // Text slotted into a component is hit as the component itself.
  const root = element.getRootNode();
  if (root instanceof ShadowRoot && root.host === hit) return true;
  const passesThrough = getComputedStyle(element).pointerEvents === "none";
  return passesThrough && hit !== document.body && hit === element.parentElement;
}

/** Whether `hit` is a small part of the same widget, such as a floating placeholder. */
function decorates(hit: Element, field: Element): boolean {
  const widget = closest(field, (at) => contains(at, hit));
  const height = field.getBoundingClientRect().height;
  const floats = closest(hit, (at) => at === widget || getComputedStyle(at).position === "fixed");
  return floats === widget && (widget?.getBoundingClientRect().height ?? 0) <= 3 * height;
}

function coveredBy(hit: Element): Obstacle {
  const layer = closest(
    hit,
    (at) => at.matches("dialog, [role=dialog]") || getComputedStyle(at).position === "fixed",
  );
  return { obstacle: "covered", by: partOf(layer ?? hit) };
}

function contentBox(frame: Element): Point & { scale: number } {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = frame instanceof HTMLElement ? box.width / frame.offsetWidth : 1;
  return {
    x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** Turns a point of a child frame into one of this frame, scrolling to it if need be. */
export async function lift(node: number, inner: Point, check: boolean): Promise<Reach> {
  const frame = elementOf(node);
  const place = (): Point => {
    const { x, y, scale } = contentBox(frame);
    return { x: x + inner.x * scale, y: y + inner.y * scale };
  };
  const hit = (): Element | null => elementAt(place().x, place().y);
  if (check && hit() !== frame) {
    frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    if (!hit()) scrollBy({ top: place().y - innerHeight / 2, behavior: "instant" });
    await nextFrame();
  }
  const found = check ? hit() : frame;
  if (found === frame) return clickPoint(place(), frame);
  return found ? coveredBy(found) : { obstacle: "out of view" };
}

export type Under = { part: Part; opensTab: boolean } | { child: number | null; point: Point };

/** What is under a point: an element, or a child frame and the point within it. */
export function under(point: Point): Under | null {
  const hit = elementAt(point.x, point.y);
  if (!hit) return null;
  if (!isFrame(hit)) return { part: partOf(hit), opensTab: opensTab(hit) };
  const { x, y, scale } = contentBox(hit);
  return { child: frameIdOf(hit), point: { x: (point.x - x) / scale, y: (point.y - y) / scale } };
}

export interface Bounds extends Point {
  width: number;
  height: number;
}

export function bounds(node: number): Bounds {
  const { x, y, width, height } = elementOf(node).getBoundingClientRect();
  return { x, y, width, height };
}

/** The box of each element that is not covered. One outside the view counts with `beyondView`. */
export function uncoveredBounds(nodes: number[], beyondView: boolean): (Bounds | null)[] {
  return nodes.map((node) => {
    const element = connected(node);
    const surface = element && surfaceOf(element);
    if (!element || !surface) return null;
    const found = aim(surface, element, "pointer");
    if ("obstacle" in found && !(beyondView && found.obstacle === "out of view")) return null;
    const { x, y, width, height } = surface.getBoundingClientRect();
    return { x, y, width, height };
  });
}
