/** Lists that draw only the rows in view, in whatever order they were needed. */

const MAX_DRAWN = 2000;
export const GRID = "table, [role=grid], [role=treegrid], [role=table]";
export const ROW = "tr, [role=row]";

/** Whether a script put the element in its place, so that its place in the markup means nothing. */
export function isPlaced(element: Element): boolean {
  const style = element.getAttribute("style");
  if (!style || !/(?:^|[;\s])(?:top|left|transform|translate):/.test(style)) return false;
  return getComputedStyle(element).position === "absolute";
}

/** The children in the order in which they are seen, if a script has placed them all. */
export function placedRows(parent: Element): Element[] | undefined {
  const first = parent.firstElementChild;
  if (!first?.nextElementSibling || !isPlaced(first)) return undefined;
  if (parent.childElementCount > MAX_DRAWN) return undefined;
  const rows: Element[] = [];
  for (const child of parent.childNodes) {
    if (child instanceof Element && child.localName === first.localName && isPlaced(child))
      rows.push(child);
    else if (!(child instanceof Comment) && child.textContent?.trim()) return undefined;
    else if (child instanceof Element && child.firstElementChild) return undefined;
  }
  const across = getComputedStyle(parent).direction === "rtl" ? -1 : 1;
  return rows
    .map((row) => ({ row, box: row.getBoundingClientRect() }))
    .sort((a, b) => Math.round(a.box.top - b.box.top) || (a.box.left - b.box.left) * across)
    .map(({ row }) => row);
}

/** How many rows a grid says that it has beyond those that it draws. */
export function undrawnInGrid(grid: Element): number {
  const total = Number(grid.ariaRowCount);
  if (!(total > 0)) return 0;
  // A row with pinned columns is drawn in several pieces.
  const drawn = new Set([...grid.querySelectorAll(ROW)].map((row) => row.ariaRowIndex ?? row));
  return Math.max(total - drawn.size, 0);
}

/** The same for placed rows: as they say, or else from the room that is kept for the others. */
export function undrawnInList(list: Element, rows: Element[]): string | undefined {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return undefined;
  const declared = Number(first.ariaSetSize);
  if (declared > 0) return declared > rows.length ? String(declared - rows.length) : undefined;
  const [top, bottom] = [first.getBoundingClientRect(), last.getBoundingClientRect()];
  const covered = bottom.bottom - top.top;
  const isStack =
    top.left === bottom.left && Math.abs(covered / rows.length - top.height) < top.height / 2;
  if (!isStack || list.scrollHeight < covered * 2) return undefined;
  return `about ${Math.round((list.scrollHeight / covered - 1) * rows.length)}`;
}
