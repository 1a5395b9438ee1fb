/** Collects parts into lines as the walk meets them. */

import { nodeOf } from "../dom/nodes";
import type { Description } from "./controls";
import { boxAt, isFlush, touch } from "./geometry";
import type { Line, Part } from "./model";
import { endsSentence, firstPiece, LONG_LINE, MAX_LINE } from "./sentences";

const MAX_PARTS = 200_000;
export const MAX_CHARS = 8_000_000;
/** A soft hyphen or a joiner is not seen, and would keep its word from being found. */
const UNSEEN = /[\u00ad\u200b\u2060]/g;

export interface Box {
  top: number;
  bottom: number;
}

/** What the ancestors of a node mean for it. */
export interface ScanContext {
  depth: number;
  /** The band of the viewport that scrolling panes leave visible. */
  band: Box;
  cursor: string;
  indent: number;
  heading?: number;
  row?: "head" | "body";
  modal?: boolean;
  alert?: boolean;
  inside?: boolean;
  listed?: boolean;
  /** Headings here label a menu, not a section of the page. */
  navigation?: boolean;
  /** Line breaks in text are kept. */
  preformatted?: boolean;
  /** Text here is already given as some control's name. */
  muted?: boolean;
  /** That name, unless the control is an editor. */
  said?: string;
  /** In an editor, where emphasis is part of what was written. */
  editing?: boolean;
  /** In a box of no size, out of which only something fixed shows. */
  clipped?: boolean;
  transparent?: boolean;
  struck?: boolean;
  /** The parent lays its children out side by side. */
  sideBySide?: boolean;
  /** The element itself is styled to scroll. */
  scrolls?: boolean;
  /** The element itself is out of the flow. */
  floats?: boolean;
}

export class Lines {
  readonly lines: Line[] = [];
  /** The list marker for the next line. */
  marker = "";
  #open: Line | undefined;
  #length = 0;
  #gap = "";
  #atEdge = false;
  /** The last text, while nothing has come after it. */
  #previous: Text | undefined;
  /** The last part, if it is a link that a word may run on from. */
  #link: Element | undefined;
  #join = 0;
  #parts = 0;
  #chars = 0;

  get full(): boolean {
    return this.#parts >= MAX_PARTS || this.#chars >= MAX_CHARS;
  }

  get chars(): number {
    return this.#chars;
  }

  get parts(): number {
    return this.#parts;
  }

  /** The `join` of the next part, if nothing else of what came before bears on it. */
  get freshJoin(): number | undefined {
    return this.#open || this.marker ? undefined : this.#join;
  }

  /** Goes on as if an element at this depth had been written. */
  skip(depth: number, { parts, chars }: { parts: number; chars: number }): void {
    if (parts > 0) this.#join = depth;
    this.#parts += parts;
    this.#chars += chars;
  }

  break(): void {
    this.#open = undefined;
    this.#gap = "";
  }

  /** The edge of a box parts words, but does not come between a word and its comma. */
  edge(): void {
    this.#atEdge = true;
  }

  /** Ends a table cell; an empty cell still takes its place. */
  endCell(cell: Element, context: ScanContext, text = ""): void {
    const end = text ? `${text} |` : "|";
    this.#push({ text: this.#open ? ` ${end}` : end }, cell, context);
    this.#gap = " ";
  }

  /** Notes that the walk has climbed back to this depth. */
  rise(depth: number): void {
    this.#join = Math.min(this.#join, depth);
  }

  element(description: Description, element: Element, context: ScanContext): Part {
    // Fields and buttons get a line each, unless text or a table row ties them together.
    const bare = this.#open?.parts.every((part) => part.control) && !context.row;
    if (this.#isDue(0) || (bare && (description.role !== "link" || this.#length > LONG_LINE))) {
      this.break();
    }
    const isWord = description.role === "link" && !context.muted && !element.ariaLabel;
    const last = this.#open?.parts.at(-1);
    if (isWord && last && !last.role && !this.#gap && !this.#atEdge && isFlush(element, "left")) {
      description.tight = true;
    }
    const part = this.#push(description, element, context);
    if (context.listed) part.listed = true;
    if (isWord) [this.#link, this.#atEdge] = [element, false];
    this.#gap = "";
    return part;
  }

  text(text: string, parent: Element, context: ScanContext, source?: Text): void {
    const seen = text.replace(UNSEEN, "");
    if (!context.preformatted || context.row) {
      const run = seen.replace(context.preformatted ? /\s*\n\s*/g : /\s+/g, " ");
      this.#run(run, parent, context, source, 0);
      return;
    }
    let offset = 0;
    for (const run of seen.split("\n")) {
      if (offset > 0) this.break();
      this.#run(run, parent, context, source, offset);
      offset += run.length + 1;
    }
  }

  /** An empty line of an editor, which an agent that rewrites the text must keep. */
  blank(element: Element, context: ScanContext): void {
    this.break();
    this.#push({ text: "" }, element, context);
    this.break();
  }

  /** A line about the page, such as a count of what is left out. */
  note(text: string, element: Element, context: ScanContext): void {
    this.break();
    this.#push({ text: `(${text})` }, element, { ...context, row: undefined, heading: undefined });
    this.break();
  }

  #run(
    run: string,
    parent: Element,
    context: ScanContext,
    source: Text | undefined,
    at: number,
  ): void {
    if (run.trim() === "") {
      if (run) this.#gap = context.preformatted ? this.#gap + run : " ";
      return;
    }
    const spaced = run.startsWith(" ") && !context.preformatted;
    if (spaced) this.#gap = " ";
    else if (this.#atEdge && this.#open && !this.#gap && !/^[.,;:!?)’]/.test(run)) {
      if (!(source && this.#previous && touch(this.#previous, source))) this.#gap = " ";
    }
    const link = this.#gap ? undefined : this.#link;
    const tight =
      link && /^[\p{L}\d]/u.test(run) && !link.contains(parent) && isFlush(link, "right");
    this.#atEdge = false;
    let rest = context.preformatted ? run.trimEnd() : run.trim();
    while (rest && !this.full) {
      if (this.#isDue(rest.length) && !this.#isMidWord(rest)) this.break();
      const piece = firstPiece(rest, this.#open ? this.#length : 0);
      const text = this.#open ? this.#gap + piece : piece;
      const last = this.#open?.parts.at(-1);
      if (last && !last.role && last.node === nodeOf(parent) && this.#join >= context.depth) {
        last.text += text;
        this.#length += text.length;
        this.#chars += text.length;
      } else {
        const spot: Spot | undefined = source && [source, at + run.length - rest.length];
        const part = this.#push({ text }, parent, context, spot);
        if (tight && last) part.tight = true;
      }
      rest = rest.slice(piece.length).trimStart();
      if (rest) this.break();
    }
    this.#gap = context.preformatted
      ? run.slice(run.trimEnd().length)
      : run.endsWith(" ")
        ? " "
        : "";
    this.#previous = source;
  }

  /** Whether the markup has split a word here, and the line has room for the rest of it. */
  #isMidWord(next: string): boolean {
    return !this.#gap && /^[!-~]/.test(next) && this.#length < MAX_LINE - LONG_LINE / 20;
  }

  /** Whether the line should end before so many more characters. */
  #isDue(coming: number): boolean {
    if (this.#length + coming <= LONG_LINE || this.#length <= LONG_LINE / 2) return false;
    const nearlyFull = this.#length > MAX_LINE - LONG_LINE / 10;
    return nearlyFull || endsSentence(this.#open?.parts.at(-1)?.text ?? "");
  }

  #push(description: Description, element: Element, context: ScanContext, spot?: Spot): Part {
    const part: Part = Object.assign(description, { node: nodeOf(element), join: this.#join });
    if (context.inside) part.inside = true;
    if (context.struck) part.struck = true;
    this.#open ??= this.#start(element, context, spot);
    if (context.alert) this.#open.alert = true;
    this.#open.parts.push(part);
    this.#join = context.depth;
    this.#previous = undefined;
    this.#link = undefined;
    this.#length += part.text.length;
    this.#chars += part.text.length;
    this.#parts++;
    return part;
  }

  #start(element: Element, context: ScanContext, spot?: Spot): Line {
    const line: Line = { parts: [] };
    if (context.heading) line.heading = context.heading;
    if (context.row) line.row = context.row;
    if (context.modal) line.modal = true;
    if (context.indent > 0) line.prefix = "  ".repeat(context.indent - 1) + (this.marker || "  ");
    if (context.preformatted && this.#gap && !context.row)
      line.prefix = (line.prefix ?? "") + this.#gap;
    const { top, bottom } = context.band;
    const box = top < bottom && boxOf(element, spot);
    if (box && box.bottom > top && box.top < bottom) line.inView = true;
    this.marker = "";
    this.#length = 0;
    this.lines.push(line);
    return line;
  }
}

/** A place in a text node. */
type Spot = [Text, number];

/** Where a line starts. In an element taller than the view, only the text itself can tell. */
function boxOf(element: Element, spot?: Spot): Box {
  const box = element.getBoundingClientRect();
  const spansView = box.height > innerHeight && box.top < innerHeight && box.bottom > 0;
  if (!spot || !(spansView || box.height === 0)) return box;
  return boxAt(...spot);
}
