/** Questions about single elements and about the document as a whole. */

import { clip } from "../../text/strings";
import { isShown, queryAll } from "../dom";
import { connected, elementOf, nodeOf } from "../dom/nodes";
import { leadOf } from "../dom/phrases";
import { checkedOf, describe, MAX_VALUE, roleOf } from "./controls";
import type { Part } from "./model";
import { contentOf, labelOf, testIdOf } from "./names";

const MAX_MATCHES = 200;
const MAX_RESOURCES = 250;
const OUTSKIRTS = "nav, aside, footer, [role=navigation], [role=complementary], [role=contentinfo]";

export interface Match {
  part: Part;
  shown: boolean;
}

/** An element as a part, whether or not the outline would show it. */
export function partOf(element: Element): Part {
  const opaque = element.matches("select, textarea");
  const content = opaque ? { text: "", complex: false } : contentOf(element);
  const description = describe(element, roleOf(element) ?? element.localName, content);
  if (description.value) description.value = clip(description.value, MAX_VALUE);
  return { ...description, node: nodeOf(element), join: 0 };
}

export function partAt(node: number): Match | null {
  const element = connected(node);
  return element ? { part: partOf(element), shown: isShown(element) } : null;
}

/** The elements that match a selector, or null if it is not one. */
export function select(selector: string): Match[] | null {
  try {
    document.documentElement.matches(selector);
  } catch {
    return null;
  }
  return queryAll(document.documentElement, selector)
    .map((element) => ({ element, shown: isShown(element) }))
    .sort((a, b) => Number(b.shown) - Number(a.shown))
    .slice(0, MAX_MATCHES)
    .map(({ element, shown }) => ({ part: partOf(element), shown }));
}

/** The attributes by which an element can be known again after a redesign. */
export interface Attributes {
  label?: string;
  testId?: string;
  placeholder?: string;
  id?: string;
  fieldName?: string;
  href?: string;
  /** Its title, if more text follows. */
  part?: string;
}

export function attributes(node: number): Attributes {
  const element = elementOf(node);
  const brief = (text: string | null | undefined): string | undefined =>
    text ? clip(text, MAX_VALUE) : undefined;
  return {
    label: brief(labelOf(element)),
    testId: brief(testIdOf(element)),
    placeholder: brief(element.getAttribute("placeholder")),
    id: brief(element.getAttribute("id")),
    fieldName: brief(fieldNameOf(element)),
    href: brief(element instanceof HTMLAnchorElement ? element.href : undefined),
    part: leadOf(element),
  };
}

/** The boxes of a group share a name, and are told apart by their values. */
function fieldNameOf(element: Element): string | null {
  const [name, value] = [element.getAttribute("name"), element.getAttribute("value")];
  return name && value && element.matches("[type=checkbox], [type=radio]")
    ? `${name}=${value}`
    : name;
}

export interface Traits extends Attributes {
  /** It is in a footer, a sidebar or a menu, apart from the page's own content. */
  outlying?: boolean;
}

export function attributesOfAll(nodes: number[]): Traits[] {
  return nodes.map((node) => {
    const element = connected(node);
    return element ? { ...attributes(node), outlying: element.closest(OUTSKIRTS) !== null } : {};
  });
}

export function checked(node: number): boolean | "mixed" | null {
  const element = elementOf(node);
  const control = element instanceof HTMLLabelElement ? element.control : null;
  const inner = queryAll(element, "input[type=checkbox], input[type=radio], [aria-checked]");
  return checkedOf(control ?? (inner.length === 1 ? inner[0] : null) ?? element) ?? null;
}

export interface DocumentState {
  readyState: DocumentReadyState;
  width: number;
  height: number;
  scrollX: number;
  scrollY: number;
  pageWidth: number;
  pageHeight: number;
  pixelRatio: number;
}

export function documentState(): DocumentState {
  const root = document.scrollingElement ?? document.documentElement;
  return {
    readyState: document.readyState,
    width: innerWidth,
    height: innerHeight,
    scrollX,
    scrollY,
    pageWidth: root?.scrollWidth ?? 0,
    pageHeight: root?.scrollHeight ?? 0,
    pixelRatio: devicePixelRatio,
  };
}

export interface Resource {
  url: string;
  kind: string;
  status: number;
  startedAt: number;
  durationMs: number;
}

/** The browser's own record of finished requests, which reaches back before the debugger came. */
export function resources(): Resource[] {
  const entries = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  return (entries as PerformanceResourceTiming[]).slice(-MAX_RESOURCES).map((entry) => ({
    url: entry.name,
    kind: entry.initiatorType,
    status: entry.responseStatus,
    startedAt: performance.timeOrigin + entry.startTime,
    durationMs: entry.duration,
  }));
}
