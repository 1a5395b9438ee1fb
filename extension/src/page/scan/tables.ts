/** Finds the tables and lists of a page, and takes their rows apart into cells. */

import { squash } from "../../text/strings";
import { isShown, queryAll } from "../dom";
import { checkedOf } from "./controls";
import { givenName } from "./names";
import { isSecret, isSecretList } from "./secrets";
import type { Spans } from "./spans";
import { GRID, ROW } from "./virtual";
import { copyVisible, textOf } from "./visible";

const LIST = "ul, ol, [role=list], [role=listbox], [role=feed], [role=tree]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const HEAD_CELL = "th:not([scope=row]), [role=columnheader]";
const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const OUTSKIRTS = "nav, footer, [role=navigation], select, svg, pre";
const MIN_ROWS = 3;
const MAX_COLUMNS = 1000;
/** A few long sections must not outweigh many rows. */
const MAX_ROW_WEIGHT = 100;

const inert = document.implementation.createHTMLDocument();

function kindOf(element: Element): string {
  return `${element.localName} ${element.classList[0] ?? ""}`;
}

/** The rows that are in the markup now, in its order. */
export function rowsOf(list: Element): Element[] {
  const rows = list.matches(GRID)
    ? [...list.querySelectorAll(ROW)].filter((row) => row.parentElement?.closest(GRID) === list)
    : [...list.children];
  return rows.filter((row) => isShown(row) || getComputedStyle(row).display === "contents");
}

function isList(element: Element): boolean {
  if (element.matches(GRID)) return !element.matches("[role=presentation], [role=none]");
  if (element.matches(LIST)) return true;
  if (
    element.childElementCount < MIN_ROWS ||
    element.matches(`tbody, thead, p, [role=rowgroup], ${ROW}`)
  )
    return false;
  const children = [...element.children];
  const middle = children[children.length >> 1];
  if (!middle || middle.matches(`p, br, span, script, ${ROW}`)) return false;
  return (
    children.filter((child) => kindOf(child) === kindOf(middle)).length >= children.length * 0.75
  );
}

/** How many rows the page says that the list has, those of column names among them. */
export function declaredRows(list: Element): number | undefined {
  const count = Number(list.ariaRowCount ?? list.firstElementChild?.ariaSetSize);
  return count > 0 ? Math.min(Math.floor(count), 2 ** 31) : undefined;
}

/** Counts only text that is shown, or a bar of closed menus would outweigh the list under it. */
function rowWeight(row: Element): number {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let weight = 0;
  for (let text = texts.nextNode(); text && weight < MAX_ROW_WEIGHT; text = texts.nextNode()) {
    const { length } = squash(text.textContent ?? "");
    if (length > 0 && text.parentElement && isShown(text.parentElement)) weight += length;
  }
  return Math.min(weight, MAX_ROW_WEIGHT);
}

function weightOf(list: Element): number {
  const rows = rowsOf(list);
  const sample = rows.slice(0, 20).map(rowWeight);
  const typical = sample.sort((a, b) => a - b)[sample.length >> 1] ?? 0;
  // Blocks that merely look alike are often the page's layout.
  return typical * (declaredRows(list) ?? rows.length) * (list.matches(`${GRID}, ${LIST}`) ? 4 : 1);
}

function listsIn(root: Element): Element[] {
  return queryAll(root, `:not(${CELL}, ${ROW})`).filter(
    (element) => isList(element) && isShown(element),
  );
}

function largest(lists: Element[]): Element | undefined {
  const weighed = lists.map((list) => ({ list, weight: weightOf(list) }));
  return weighed.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight)[0]?.list;
}

/** The list that an element is, heads, holds or lies in. With no element, the page's largest. */
export function listAt(element: Element | undefined): Element | undefined {
  const root = document.documentElement;
  if (!element) return largest(listsIn(root).filter((list) => !list.closest(OUTSKIRTS)));
  if (element.matches(`${GRID}, ${LIST}`)) return element;
  const grid = element.closest(GRID);
  if (grid && isList(grid)) return grid;
  const heading = element.closest(HEADING);
  if (heading && !heading.closest("li, article")) {
    const follows = (list: Element): boolean =>
      heading.compareDocumentPosition(list) === Node.DOCUMENT_POSITION_FOLLOWING;
    const next = listsIn(root).find((list) => follows(list) && weightOf(list) > 0);
    if (next) return largest(listsIn(next));
  }
  const inner = largest(listsIn(element));
  if (inner) return inner;
  let outer = element.parentElement;
  while (outer && !isList(outer)) outer = outer.parentElement;
  return outer && outer !== document.body ? outer : undefined;
}

export function isHeadRow(row: Element): boolean {
  if (row.closest("thead")?.parentElement === row.closest(GRID) && row.localName === "tr")
    return true;
  const cells = [...row.querySelectorAll(CELL)];
  const names = cells.filter((cell) => cell.matches(HEAD_CELL));
  return (
    names.length > 0 &&
    cells.every((cell) => names.includes(cell) || !cell.textContent?.trim()) &&
    (names.length > 1 || cells.length === 1 || row.localName !== "tr")
  );
}

function shownIn(element: Element): string {
  const copy = inert.createElement("div");
  copyVisible(element, copy, { chars: Number.POSITIVE_INFINITY });
  return textOf(copy);
}

/** A cell's text or, if it has none, what its field holds or its picture is called. */
function cellText(cell: Element): string {
  const text = shownIn(cell);
  const inner = text ? null : cell.querySelector("input, select, textarea, img, [aria-label]");
  if (!inner || !isShown(inner) || isSecret(inner) || isSecretList(inner)) return text;
  const checked = checkedOf(inner);
  if (checked !== undefined) return String(checked);
  if (inner instanceof HTMLSelectElement) return inner.selectedOptions[0]?.label ?? "";
  return "value" in inner && inner.matches("input, textarea")
    ? String(inner.value)
    : givenName(inner);
}

/** By column. A grid that draws only some columns leaves holes. */
export function cellsOf(row: Element, spans: Spans): string[] {
  if (!row.matches(ROW)) return shownIn(row).split("\n");
  const cells: string[] = [];
  const repeated = (above: Element | undefined): string => (above ? cellText(above) : "");
  for (const cell of row.querySelectorAll(CELL)) {
    if (cell.parentElement?.closest(ROW) !== row || getComputedStyle(cell).display === "none")
      continue;
    const column = Number(cell.ariaColIndex);
    if (column > 0 && column <= MAX_COLUMNS) cells[column - 1] = cellText(cell);
    else {
      const { before, after } = spans.around(cell);
      cells.push(...before.map(repeated), cellText(cell), ...after.map(repeated));
    }
  }
  return cells;
}
