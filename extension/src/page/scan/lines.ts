/** Collects parts into lines as the walk meets them. */

import { nodeOf } from "../nodes";
import type { Description } from "./controls";
import type { Line, Part } from "./model";
import { endsSentence, firstPiece, LONG_LINE, MAX_LINE } from "./sentences";

const MAX_PARTS = 200_000;
const MAX_CHARS = 8_000_000;

export interface Box {
  top: number;
  bottom: number;
}

/** What the ancestors of a node mean for it. */
export interface Setting {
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
  transparent?: boolean;
  struck?: boolean;
  /** The parent lays its children out side by side. */
  abreast?: boolean;
  /** The element itself is styled to scroll. */
  scrolls?: boolean;
}

export class Lines {
  readonly lines: Line[] = [];
  /** The list marker for the next line. */
  marker = "";
  #open: Line | undefined;
  #length = 0;
  #gap = "";
  #atEdge = false;
  #join = 0;
  #parts = 0;
  #chars = 0;

  get full(): boolean {
    return this.#parts >= MAX_PARTS || this.#chars >= MAX_CHARS;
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
  endCell(cell: Element, setting: Setting, text = ""): void {
    const end = text ? `${text} |` : "|";
    this.#push({ text: this.#open ? ` ${end}` : end }, cell, setting);
    this.#gap = " ";
  }

  /** Notes that the walk has climbed back to this depth. */
  rise(depth: number): void {
    this.#join = Math.min(this.#join, depth);
  }

  element(description: Description, element: Element, setting: Setting): Part {
    // Fields and buttons get a line each, unless text or a table row ties them together.
    const bare = this.#open?.parts.every((part) => part.control) && !setting.row;
    if (this.#isDue(0) || (bare && (description.role !== "link" || this.#length > LONG_LINE))) {
      this.break();
    }
    const part = this.#push(description, element, setting);
    if (setting.listed) part.listed = true;
    this.#gap = "";
    return part;
  }

  text(text: string, parent: Element, setting: Setting, source?: Text): void {
    if (!setting.preformatted || setting.row) {
      this.#run(text.replace(/\s+/g, " "), parent, setting, source, 0);
      return;
    }
    let offset = 0;
    for (const run of text.split("\n")) {
      if (offset > 0) this.break();
      this.#run(run, parent, setting, source, offset);
      offset += run.length + 1;
    }
  }

  #run(run: string, parent: Element, setting: Setting, source: Text | undefined, at: number): void {
    if (run.trim() === "") {
      if (run) this.#gap = " ";
      return;
    }
    const spaced = run.startsWith(" ") && !setting.preformatted;
    if (spaced || (this.#atEdge && !/^[.,;:!?)’]/.test(run))) this.#gap = " ";
    this.#atEdge = false;
    let rest = setting.preformatted ? run.trimEnd() : run.trim();
    while (rest && !this.full) {
      if (this.#isDue(rest.length)) this.break();
      const piece = firstPiece(rest, this.#open ? this.#length : 0);
      const text = this.#open ? this.#gap + piece : piece;
      const last = this.#open?.parts.at(-1);
      if (last && !last.role && last.node === nodeOf(parent) && this.#join >= setting.depth) {
        last.text += text;
        this.#length += text.length;
        this.#chars += text.length;
      } else {
        this.#push({ text }, parent, setting, source && [source, at + run.length - rest.length]);
      }
      rest = rest.slice(piece.length).trimStart();
      if (rest) this.break();
    }
    this.#gap = run.endsWith(" ") ? " " : "";
  }

  /** Whether the line should end before so many more characters. */
  #isDue(coming: number): boolean {
    if (this.#length + coming <= LONG_LINE || this.#length <= LONG_LINE / 2) return false;
    const nearlyFull = this.#length > MAX_LINE - LONG_LINE / 10;
    return nearlyFull || endsSentence(this.#open?.parts.at(-1)?.text ?? "");
  }

  #push(description: Description, element: Element, setting: Setting, spot?: Spot): Part {
    const part: Part = Object.assign(description, { node: nodeOf(element), join: this.#join });
    if (setting.inside) part.inside = true;
    if (setting.struck) part.struck = true;
    this.#open ??= this.#start(element, setting, spot);
    if (setting.alert) this.#open.alert = true;
    this.#open.parts.push(part);
    this.#join = setting.depth;
    this.#length += part.text.length;
    this.#chars += part.text.length;
    this.#parts++;
    return part;
  }

  #start(element: Element, setting: Setting, spot?: Spot): Line {
    const line: Line = { parts: [] };
    if (setting.heading) line.heading = setting.heading;
    if (setting.row) line.row = setting.row;
    if (setting.modal) line.modal = true;
    if (setting.indent > 0) line.prefix = "  ".repeat(setting.indent - 1) + (this.marker || "  ");
    const { top, bottom } = setting.band;
    const box = top < bottom && boxOf(element, spot);
    if (box && box.bottom > top && box.top < bottom) line.inView = true;
    this.marker = "";
    this.#length = 0;
    this.lines.push(line);
    return line;
  }
}

/** One for all measuring, since the document must keep every live range up to date. */
const range = new Range();

/** A place in a text node. */
type Spot = [Text, number];

/** Where a line starts. In an element taller than the view, only the text itself can tell. */
function boxOf(element: Element, spot?: Spot): Box {
  const box = element.getBoundingClientRect();
  const spansView = box.height > innerHeight && box.top < innerHeight && box.bottom > 0;
  if (!spot || !(spansView || box.height === 0)) return box;
  const [text, offset] = spot;
  range.setStart(text, Math.min(offset, text.length));
  range.setEnd(text, Math.min(offset + 1, text.length));
  const first = range.getBoundingClientRect();
  range.selectNodeContents(document);
  return first;
}
