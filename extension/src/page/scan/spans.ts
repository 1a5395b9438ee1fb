/** Keeps a table's columns in line where cells span several rows or columns. */

const MAX_COLUMNS = 100;
/** How much of a cell is repeated in the further rows that it spans. */
export const MAX_REPEATED = 60;

/** A place in a row with no cell of its own: under a cell from above, or else beside a wide one. */
export type Filler = Element | undefined;

interface Section {
  row: Element | null;
  rows: number;
  column: number;
  /** By column, what reaches down from above, and the last row that it reaches. */
  held: ({ filler: Filler; until: number } | undefined)[];
}

export class Spans {
  readonly #sections = new Map<Element | null, Section>();

  /** The places on each side of a cell. Each cell is asked about once, in order. */
  around(cell: Element): { before: Filler[]; after: Filler[] } {
    const section = this.#sectionOf(cell.parentElement);
    const before = skipHeld(section);
    const width = Math.min(Math.max(spanOf(cell, "colspan"), 1), MAX_COLUMNS);
    // A span of zero reaches to the end of the section.
    const height = spanOf(cell, "rowspan") || Number.POSITIVE_INFINITY;
    for (let at = 0; at < width && height > 1; at++) {
      const filler = at === 0 ? cell : undefined;
      section.held[section.column + at] = { filler, until: section.rows + height - 1 };
    }
    section.column += width;
    const after = new Array<Filler>(width - 1).fill(undefined);
    if (cell.nextElementSibling) return { before, after };
    after.push(...skipHeld(section));
    return { before, after: after.slice(0, after.findLastIndex(Boolean) + 1) };
  }

  #sectionOf(row: Element | null): Section {
    const parent = row?.parentElement ?? null;
    const section = this.#sections.get(parent) ?? { row, rows: 0, column: 0, held: [] };
    this.#sections.set(parent, section);
    if (section.row !== row) Object.assign(section, { row, rows: section.rows + 1, column: 0 });
    return section;
  }
}

function skipHeld(section: Section): Filler[] {
  const fillers: Filler[] = [];
  for (;;) {
    const held = section.held[section.column];
    if (!held || held.until < section.rows) return fillers;
    fillers.push(held.filler);
    section.column++;
  }
}

function spanOf(cell: Element, name: string): number {
  const given = cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? "";
  const span = Number.parseInt(given, 10);
  return span >= 0 ? span : 1;
}
