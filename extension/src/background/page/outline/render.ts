/** Writes lines as text, within a budget. */

import { STRIKE } from "../../../page/scan/marks";
import { head } from "../../../text/strings";
import type { Item, PageLine } from "./snapshot";
import { estimateTokens } from "./tokens";

/** Gives an item its ref. Without one, the outline is plain text. */
export type RefNamer = (item: Item) => string;

/** Costs as much as any real ref, so that a line can be priced before refs are spent on it. */
export const SAMPLE_REF: RefNamer = () => "e100000";

/** Page text must not pass for a ref. */
function escapeRefs(text: string): string {
  return text.includes("[e") ? text.replace(/\[(e\d+)\]/g, "($1)") : text;
}

export function renderItem(item: Item, ref?: string): string {
  const words = [item.role ?? "text"];
  if (item.text) words.push(JSON.stringify(escapeRefs(item.text.trim())));
  if (ref) words.push(`[${ref}]`);
  if (item.value) words.push(`= ${JSON.stringify(escapeRefs(item.value))}`);
  if (item.checked) words.push(item.checked === "mixed" ? "mixed" : "checked");
  if (item.state) words.push(escapeRefs(item.state));
  return words.join(" ");
}

export function renderLine(line: PageLine, namer: RefNamer | undefined): string {
  let text = "";
  let afterElement = false;
  let striking = false;
  for (const part of line.parts) {
    if (part.excerpt && !namer) continue;
    const item = part.follows && !line.alone ? { ...part, value: undefined } : part;
    let piece: string;
    if (!item.role) piece = escapeRefs(item.text);
    else if (namer) piece = renderItem(item, item.control ? namer(part) : undefined);
    else piece = escapeRefs(item.value ? `${item.text}: ${item.value}` : item.text);
    const struck = item.struck === true && !(line.row && piece.endsWith("|"));
    if (striking && !struck) text += STRIKE;
    const opens = struck && !striking;
    striking = struck;
    const touches = item.role ? !/[\s([<]$/.test(text) : afterElement && /^[\p{L}\d]/u.test(piece);
    if (opens) piece = piece.replace(/^\s*/, `$&${STRIKE}`);
    text += text && touches && !(item.tight && !namer) ? ` ${piece}` : piece;
    afterElement = item.role !== undefined;
  }
  if (striking) text += STRIKE;
  if (line.row) return `| ${text}`;
  return (line.heading ? `${"#".repeat(line.heading)} ` : (line.prefix ?? "")) + text;
}

export function lineCost(line: PageLine, namer: RefNamer | undefined): number {
  return estimateTokens(renderLine(line, namer && SAMPLE_REF)) + 1;
}

/** Collects lines of text until its token budget is spent. */
export class BudgetedText {
  readonly #rows: string[] = [];
  #endsInLine = false;

  constructor(
    public left: number,
    readonly namer: RefNamer | undefined,
  ) {}

  get isEmpty(): boolean {
    return this.#rows.length === 0;
  }

  /** Adds the line if it fits. */
  line(line: PageLine): boolean {
    if (!this.namer && line.parts.every((part) => part.excerpt)) return true;
    if (lineCost(line, this.namer) > this.left) return false;
    const joins = line.continues && this.#endsInLine;
    if (!this.text(renderLine(line, this.namer))) return false;
    if (joins) this.#rows.push(this.#rows.splice(-2).join(""));
    this.#endsInLine = true;
    return true;
  }

  text(text: string): boolean {
    const cost = estimateTokens(text) + 1;
    if (cost > this.left) return false;
    this.left -= cost;
    this.#rows.push(text);
    this.#endsInLine = false;
    return true;
  }

  /** Adds as much of the text as fits, and returns how long that is. */
  start(text: string): number {
    let piece = head(text, this.left * 6);
    while (piece && !this.text(piece)) piece = head(piece, Math.floor(piece.length * 0.8));
    return piece.length;
  }

  toString(): string {
    return this.#rows.join("\n");
  }
}
