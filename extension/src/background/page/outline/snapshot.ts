/** A whole page as one list of lines, with each frame's lines inserted at its `<iframe>`. */

import type { Line, Part, Scan } from "../../../page/scan/model";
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
    for (const line of scan.lines as PageLine[]) {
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

  #redact(item: Item): void {
    item.text = redact(item.text, this.secrets);
    item.value &&= redact(item.value, this.secrets);
  }
}

export function keyOf(item: Item): string {
  return `${item.frame.documentId}:${item.node}`;
}
