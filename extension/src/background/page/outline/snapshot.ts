/** A whole page as one list of lines, with each frame's lines inserted at its `<iframe>`. */

import type { Line, Omitted, Part, Scan } from "../../../page/scan/model";
import { redact } from "../../../text/strings";

/** Puts a child frame's parts deeper than anything in its parent. */
const FRAME_DEPTH = 1_000;

export interface Frame {
  frameId: number;
  parentFrameId: number;
  documentId: string;
  url: string;
}

/** A part that knows its frame and, if the outline shows it, its place there. */
export interface Item extends Part {
  frame: Frame;
  index?: number;
}

export interface PageLine extends Omit<Line, "parts"> {
  parts: Item[];
  /** It is given without the lines that follow it on the page. */
  alone?: true;
  /** Set on a line that is kept between scans, and the same in each snapshot that has it. */
  serial?: number;
}

export interface FrameScan {
  frame: Frame;
  /** The scan, or why there is none. */
  scan: Scan | string;
}

export class Snapshot {
  readonly lines: PageLine[] = [];
  readonly items: Item[] = [];
  readonly frames: Frame[] = [];
  readonly #lineOf: PageLine[] = [];
  cut = false;
  /** What the server answered for the top frame. */
  status = 0;
  /** Set if the page was only skimmed. */
  omitted: Omitted | undefined;

  constructor(
    readonly top: Frame,
    private readonly scans: Map<number, FrameScan>,
    private readonly secrets: string[],
  ) {
    this.#splice(top.frameId, 0, undefined);
  }

  lineOf(item: Item): PageLine | undefined {
    return item.index === undefined ? undefined : this.#lineOf[item.index];
  }

  /** The outline's own part for an element that was found some other way. */
  find(frame: Frame, node: number): Item | undefined {
    const same = this.items.filter(
      (item) => item.node === node && item.frame.documentId === frame.documentId,
    );
    return same.find((item) => item.role) ?? same[0];
  }

  #splice(frameId: number, level: number, host: PageLine | undefined): void {
    const { frame, scan } = this.scans.get(frameId) ?? {};
    const iframe = host?.parts[0];
    if (!frame || typeof scan !== "object") {
      if (iframe) iframe.state = `(${typeof scan === "string" ? scan : "not readable"})`;
      return;
    }
    this.frames.push(frame);
    this.cut ||= scan.cut;
    if (!host) [this.omitted, this.status] = [scan.omitted, scan.status ?? 0];
    const lines = scan.lines as PageLine[];
    for (const [at, given] of lines.entries()) {
      const line = this.#own(given);
      lines[at] = line;
      if (host?.modal) line.modal = true;
      if (host && !host.inView) line.inView = undefined;
      for (const item of line.parts) {
        item.frame = frame;
        item.index = this.items.length;
        item.join += level * FRAME_DEPTH;
        if (iframe?.inside) item.inside = true;
        if (this.secrets.length > 0) this.#redact(item);
        this.items.push(item);
        this.#lineOf.push(line);
      }
      this.lines.push(line);
      if (line.child !== undefined) this.#splice(line.child ?? -1, level + 1, line);
    }
  }

  /** A kept line is in earlier snapshots too, so it is copied if anything in it will differ. */
  #own(line: PageLine): PageLine {
    const index = line.parts[0]?.index;
    if (index === undefined || (index === this.items.length && this.secrets.length === 0))
      return line;
    return { ...line, parts: line.parts.map((item) => ({ ...item })) };
  }

  #redact(item: Item): void {
    item.text = redact(item.text, this.secrets);
    item.value &&= redact(item.value, this.secrets);
  }
}

export function keyOf(item: Item): string {
  return `${item.frame.documentId}:${item.node}`;
}
