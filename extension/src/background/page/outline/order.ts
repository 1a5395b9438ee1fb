/** Decides which lines a read gives, and in what order. */

import { clip } from "../../../text/strings";
import { type Passage, passagesOf, rank } from "./rank";
import { identitiesOf } from "./refs";
import { type BudgetedText, lineCost, type RefNamer, SAMPLE_REF } from "./render";
import type { Item, PageLine, Snapshot } from "./snapshot";
import { estimateTokens } from "./tokens";

/** The best matches bring the passage after them, which often finishes the thought. */
const FOLLOWED = 3;
/** A page is short if it is at most this many budgets long. */
const SHORT_PAGE = 4;
/** The share of a budget that controls leave to the text. */
const TEXT_SHARE = 0.3;

/** A line, or a mark between lines that are not neighbours on the page. */
export type Entry = PageLine | string;

export function fits(lines: PageLine[], tokens: number, namer: RefNamer | undefined): boolean {
  let left = tokens;
  return lines.every((line) => {
    left -= lineCost(line, namer);
    return left >= 0;
  });
}

/**
 * The lines that fit, of those given most wanted first. When they nearly all do, the fields and
 * buttons are the last to be cut, since the next step needs them.
 */
export function affordable(
  lines: PageLine[],
  tokens: number,
  namer: RefNamer | undefined,
): Set<PageLine> {
  const chosen = new Set<PageLine>();
  let left = tokens;
  const take = (wanted: PageLine[], floor: number): void => {
    for (const line of wanted) {
      if (chosen.has(line)) continue;
      const cost = lineCost(line, namer);
      if (left - cost < floor) return;
      left -= cost;
      chosen.add(line);
    }
  };
  if (fits(lines, tokens * SHORT_PAGE, namer)) {
    const hasControl = ({ parts }: PageLine): boolean =>
      parts.some((item) => item.control && item.role !== "link");
    take(
      lines.filter((line) => line.alert),
      0,
    );
    take(lines.filter(hasControl), tokens * TEXT_SHARE);
  }
  take(lines, 0);
  return chosen;
}

export function dialogsFirst(lines: PageLine[]): Entry[] {
  const modal = lines.filter((line) => line.modal);
  if (modal.length === 0 || modal.length === lines.length) return lines;
  return [...modal, "(behind the dialog)", ...lines.filter((line) => !line.modal)];
}

/** What is in view, and then everything else, going on from there and round from the top. */
export function viewFirst(lines: PageLine[]): { view: Entry[]; rest: Entry[] } {
  const seen = (line: PageLine): boolean => Boolean(line.inView || line.modal);
  const start = Math.max(
    lines.findIndex((line) => line.inView),
    0,
  );
  const below = lines.slice(start).filter((line) => !seen(line));
  const above = lines.slice(0, start).filter((line) => !seen(line));
  return {
    view: dialogsFirst(lines.filter(seen)),
    rest: above.length > 0 ? [...below, "(from the top of the page)", ...above] : below,
  };
}

/**
 * Each passage that matches, best first, under its heading and its table's column names.
 * The entries after the first `strong` are weak matches.
 */
export function bestFirst(lines: PageLine[], query: string): { entries: Entry[]; strong: number } {
  const passages = passagesOf(lines);
  const after = new Map(passages.map((passage) => [passage.from, passage]));
  const entries: Entry[] = [];
  const given = new Set<number>();
  let strong = 0;
  let last: Passage | undefined;
  const give = (passage: Passage): void => {
    if (given.has(passage.from)) return;
    given.add(passage.from);
    if (last?.to !== passage.from) {
      if (last) entries.push("…");
      entries.push(...contextOf(lines, passage, last));
    }
    entries.push(...lines.slice(passage.from, passage.to));
    last = passage;
  };
  rank(lines, passages, query).forEach((passage, place) => {
    give(passage);
    const next = after.get(passage.to);
    const goesOn = next?.heading === passage.heading && !lines[passage.from]?.row;
    if (next && goesOn && place < FOLLOWED) give(next);
    if (!passage.weak) strong = entries.length;
  });
  return { entries, strong };
}

function contextOf(lines: PageLine[], passage: Passage, last: Passage | undefined): PageLine[] {
  const context: PageLine[] = [];
  let level = lines[passage.from]?.heading ?? 7;
  const sameSection = last !== undefined && last.heading === passage.heading;
  // "Panics" or "Examples" says little without the heading above it.
  for (let at = passage.heading ?? -1; at >= 0 && level > 1 && !sameSection; at--) {
    const line = lines[at];
    if (!line?.heading || line.heading >= level) continue;
    context.unshift(asHeading(line));
    level = line.heading;
    if (context.length === (passage.from === passage.heading ? 1 : 2)) break;
  }
  const top = tableTop(lines, passage.from);
  if (last && tableTop(lines, last.from) === top) return context;
  for (let at = top; at < passage.from; at++) {
    const columns = lines[at];
    if (columns?.row !== "head") break;
    context.push(columns);
  }
  return context;
}

/** The first of the rows of column names above a row, or else of the rows that it is among. */
function tableTop(lines: PageLine[], row: number): number {
  let top = row;
  while (lines[top]?.row === "body" && lines[top - 1]?.row) top--;
  while (lines[top]?.row === "head" && lines[top - 1]?.row === "head") top--;
  return top;
}

function headingText(line: PageLine): string {
  const text = line.parts.map((part) => (part.role ? ` ${part.text}` : part.text)).join("");
  return clip(text.replace(/\s+/g, " ").trim(), 100);
}

/** A heading without its links, for where it is only a signpost. */
function asHeading(line: PageLine): PageLine {
  const [first] = line.parts;
  if (!first) return line;
  const { node, join, frame } = first;
  return { heading: line.heading, parts: [{ node, join, frame, text: headingText(line) }] };
}

/** Writes the headings of the lines, as many levels as fit, with refs to read them by. */
export function writeMap(output: BudgetedText, entries: Entry[], omitted = 0): void {
  const headings = entries.filter(
    (entry) => typeof entry !== "string" && entry.heading,
  ) as PageLine[];
  const row = (line: PageLine, namer: RefNamer | undefined): string => {
    const ref = namer && line.parts[0] ? ` [${namer(line.parts[0])}]` : "";
    return `${"#".repeat(line.heading ?? 1)} ${headingText(line).replace(/\[(e\d+)\]/g, "($1)")}${ref}`;
  };
  if (headings.length === 0 || !output.text("(further sections; read one with target)")) return;
  const reserve = 12;
  let room = output.left - reserve;
  const chosen = new Set<PageLine>();
  for (const line of headings.toSorted((a, b) => (a.heading ?? 0) - (b.heading ?? 0))) {
    room -= estimateTokens(row(line, output.namer && SAMPLE_REF)) + 1;
    if (room < 0) break;
    chosen.add(line);
  }
  for (const line of headings) if (chosen.has(line)) output.text(row(line, output.namer));
  const more = headings.length - chosen.size + omitted;
  if (more > 0) output.text(`(${more} more headings)`);
}

/** A heading's section, or else the lines with parts that the scan marked as inside the item. */
export function linesOf(snapshot: Snapshot, item: Item | undefined): PageLine[] {
  const line = item && snapshot.lineOf(item);
  if (line?.heading) {
    const level = line.heading;
    const rest = snapshot.lines.slice(snapshot.lines.indexOf(line));
    const end = rest.findIndex((other, at) => at > 0 && (other.heading ?? 7) <= level);
    return end < 0 ? rest : rest.slice(0, end);
  }
  return snapshot.lines
    .map((other) => ({ ...other, parts: other.parts.filter((part) => part.inside) }))
    .filter((other) => other.parts.length > 0);
}

/** One line a control. A look-alike keeps the text that tells it from the others. */
export function controlLines(snapshot: Snapshot, lines: PageLine[]): PageLine[] {
  const identities = identitiesOf(snapshot);
  return lines.flatMap(({ parts, inView, modal }) =>
    parts
      .filter((item) => item.control)
      .map((item) => {
        const mark = identities.distinction(item);
        const { node, join, frame } = item;
        const note = mark ? [{ node, join, frame, text: ` (${clip(mark, 60)})` }] : [];
        return { inView, modal, alone: true as const, parts: [item, ...note] };
      }),
  );
}
