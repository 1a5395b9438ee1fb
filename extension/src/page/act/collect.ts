/** Gathers the rows of a table or list as it scrolls through them. The worker paces it. */

import { closest, queryAll } from "../dom";
import { nextFrame } from "../dom/clock";
import { Detached, elementOf } from "../dom/nodes";
import { resetGenerated } from "../scan/generated";
import { Spans } from "../scan/spans";
import { cellsOf, declaredRows, isHeadRow, listAt, rowsOf } from "../scan/tables";
import { isPlaced } from "../scan/virtual";

/** One call works this long, so that the page stays usable and a cancellation is soon obeyed. */
const SLICE_MS = 400;
/** Well within one message to the hub. */
const MAX_CHARS = 8_000_000;
const BUSY = "[aria-busy=true], [role=progressbar]:not([aria-valuenow])";

interface Row {
  /** Its number if the page gives one, else how far down it is drawn. */
  place: number;
  cells: string[];
}

export interface Gathered {
  columns: string[];
  rows: string[][];
  total: number | null;
  stoppedBy: "limit" | "until" | "size" | null;
}

/** `stalled`: no new row has come, though one may yet. `loading`: the page says that one will. */
export type Progress = "working" | "stalled" | "loading" | "done";

let current: Collection | undefined;

/** Says whether there is a list. */
export function startCollecting(node: number | null, limit: number, until: string | null): boolean {
  resetGenerated();
  const list = listAt(node === null ? undefined : elementOf(node));
  current = list && new Collection(list, limit, until?.toLowerCase());
  return current !== undefined;
}

/** With `giveUp`, it stops waiting for rows at this place, and moves on if it can. */
export function collectMore(giveUp: boolean): Promise<Progress> {
  if (!current?.list.isConnected) throw new Detached();
  return current.advance(giveUp);
}

/** Scrolls back to where the list was. */
export function finishCollecting(): Gathered {
  if (!current) throw new Detached();
  const gathered = current.finish();
  current = undefined;
  return gathered;
}

function paneOf(start: Element, axis: "X" | "Y"): Element | undefined {
  return closest(start, (at) => {
    const room = axis === "Y" ? at.scrollHeight - at.clientHeight : at.scrollWidth - at.clientWidth;
    return (
      room > 1 &&
      at !== document.documentElement &&
      /auto|scroll/.test(getComputedStyle(at)[`overflow${axis}`]) &&
      (at !== document.body || getComputedStyle(document.documentElement).overflow !== "visible")
    );
  });
}

function numberOf(row: Element): number | undefined {
  const given =
    row.ariaRowIndex ?? row.getAttribute("data-index") ?? (row.ariaLevel ? null : row.ariaPosInSet);
  return given !== null && /^\d+$/.test(given) ? Number(given) : undefined;
}

class Collection {
  readonly #pane: Element;
  /** What scrolls sideways, in a grid that draws only some of its columns. */
  readonly #sideways: Element | undefined;
  readonly #start: { top: number; left: number };
  readonly #isNumbered: boolean;
  readonly #head = new Map<number | Element, string[]>();
  readonly #rows = new Map<number, Row>();
  /** What each element showed when it was last read. */
  #read = new WeakMap<Element, { markup: string; row: Row }>();
  readonly #spans = new Spans();
  #chars = 0;
  /** The place of the first row that has the `until` text. */
  #last: number | undefined;
  /** Rows that are drawn and still to be read. */
  #pending: Element[] = [];
  #isFresh = false;
  #inPass = new Set<Row>();

  constructor(
    readonly list: Element,
    private readonly limit: number,
    private readonly until: string | undefined,
  ) {
    const rows = rowsOf(list);
    const row = rows.findLast((one) => one.textContent?.trim()) ?? list;
    const from = row === list ? list : (row.parentElement ?? list);
    this.#pane = paneOf(from, "Y") ?? document.scrollingElement ?? document.documentElement;
    this.#isNumbered = numberOf(row) !== undefined;
    const isPartial = Number(list.ariaColCount) > row.querySelectorAll("[aria-colindex]").length;
    this.#sideways = this.#isNumbered && isPartial ? paneOf(from, "X") : undefined;
    this.#start = { top: this.#pane.scrollTop, left: this.#sideways?.scrollLeft ?? 0 };
    if (this.#sideways) scrollPane(this.#sideways, { left: 0 });
    // A pane that is laid out from the bottom counts upwards from there.
    scrollPane(this.#pane, { top: -this.#pane.scrollHeight });
  }

  async advance(giveUp: boolean): Promise<Progress> {
    const end = performance.now() + SLICE_MS;
    let isStuck = giveUp;
    let hasProgressed = false;
    while (performance.now() < end) {
      if (this.#pending.length === 0) {
        const drawn = await this.#drawnRows();
        if (!drawn && !isStuck) return hasProgressed ? "working" : this.#waiting();
        this.#pending = (drawn ?? rowsOf(this.list)).reverse();
      }
      const bottom = this.#pending.slice(0, 500);
      while (this.#pending.length > 0 && !this.#hasEnough()) {
        if (performance.now() > end) return "working";
        this.#take(this.#pending.pop() as Element);
      }
      hasProgressed ||= this.#isFresh;
      this.#isFresh = false;
      this.#pending = [];
      const isWhole =
        this.#hasEnough() || this.#inPass.size >= (this.#total() ?? Number.POSITIVE_INFINITY);
      if (isWhole || !this.#scrollOn(bottom)) {
        if (!isWhole && !isStuck) return hasProgressed ? "working" : this.#waiting();
        if (!this.#nextPass()) return "done";
      }
      [isStuck, hasProgressed] = [false, true];
    }
    return "working";
  }

  #waiting(): Progress {
    const around = this.list.parentElement ?? this.list;
    return queryAll(around, BUSY).some((sign) => sign.checkVisibility()) ? "loading" : "stalled";
  }

  /** The rows, once the page has drawn those that belong in the view. */
  async #drawnRows(): Promise<Element[] | undefined> {
    for (let frames = 0; frames < 3; frames++) {
      // A list that draws as it is told of the scrolling needs no frame.
      await (frames === 0 && this.#inPass.size > 0 ? undefined : nextFrame());
      const rows = rowsOf(this.list);
      if (this.#coversView(rows)) return rows;
    }
    return undefined;
  }

  #coversView(rows: Element[]): boolean {
    const filled =
      rows.length > 500
        ? rows
        : rows.filter((row) => row.textContent?.trim() && !row.matches(BUSY) && !isHeadRow(row));
    if (filled.length === 0) return false;
    if (rows.length > 500) return true;
    const boxes = filled.map((row) => row.getBoundingClientRect());
    const [top, bottom] = [
      Math.min(...boxes.map((box) => box.top)),
      Math.max(...boxes.map((box) => box.bottom)),
    ];
    const view = this.#view();
    const holder = filled.at(-1)?.parentElement;
    if (!holder || !filled.some(isPlaced))
      return top < view.bottom || this.list.getBoundingClientRect().top >= view.top;
    const room = holder === this.#pane ? view : holder.getBoundingClientRect();
    const slack = (bottom - top) / filled.length;
    return (
      top < Math.max(view.top, room.top) + slack * 2 &&
      bottom > Math.min(view.bottom, room.bottom) - slack
    );
  }

  #view(): { top: number; bottom: number } {
    const isPage = this.#pane === document.scrollingElement;
    const top = isPage ? 0 : this.#pane.getBoundingClientRect().top;
    return { top, bottom: top + this.#pane.clientHeight };
  }

  #take(element: Element): void {
    const markup = element.textContent ?? "";
    const known = this.#read.get(element);
    const number = this.#isNumbered ? numberOf(element) : undefined;
    const isSame =
      known?.markup === markup &&
      (number === undefined ? !isPlaced(element) : number === known.row.place);
    if (isSame) return;
    const cells = cellsOf(element, this.#spans);
    if (isHeadRow(element)) {
      const key = number ?? element;
      if (this.#rows.size === 0 || this.#head.has(key))
        this.#head.set(key, Object.assign(this.#head.get(key) ?? [], cells));
      this.#read.set(element, { markup, row: { place: number ?? -1, cells } });
      return;
    }
    if (!cells.some(Boolean) || (this.#isNumbered && number === undefined)) return;
    const place = number ?? this.#placeOf(element, cells);
    const row = this.#rows.get(place) ?? { place, cells: [] };
    if (row.cells.length === 0) this.#chars += cells.join("   ").length;
    // The pieces of a numbered row add up. Any other row has changed.
    row.cells = number === undefined ? cells : Object.assign(row.cells, cells);
    this.#rows.set(place, row);
    this.#read.set(element, { markup, row });
    this.#isFresh ||= !this.#inPass.has(row);
    this.#inPass.add(row);
    if (this.until && cells.join(" ").toLowerCase().includes(this.until))
      this.#last = Math.min(this.#last ?? place, place);
  }

  /** How far down the row is, and then how far across, for the tiles of a gallery. */
  #placeOf(element: Element, cells: string[]): number {
    const drawn =
      element.getClientRects().length > 0 ? element : (element.firstElementChild ?? element);
    const { top, left, height } = drawn.getBoundingClientRect();
    const down = Math.round(top - this.#view().top + this.#pane.scrollTop);
    const across = Math.round(Math.abs(left - this.list.getBoundingClientRect().left)) / 1e5;
    // A row that was drawn again may lie a little off.
    for (let off = 1; off < Math.min(height / 2, 12); off++) {
      const near = [down - off + across, down + off + across].find(
        (place) => this.#rows.get(place)?.cells.join() === cells.join(),
      );
      if (near !== undefined) return near;
    }
    return down + across;
  }

  /** Rows that are drawn out of order are all read before this counts. */
  #hasEnough(): boolean {
    if (this.#chars > MAX_CHARS) return true;
    const next = this.#pending.at(-1);
    if (next && isPlaced(next)) return false;
    return (
      this.#inPass.size > this.limit ||
      (this.#last !== undefined && this.#inPass.has(this.#rows.get(this.#last) as Row))
    );
  }

  /** Brings the last row that is drawn to the top of the view. Says whether anything moved. */
  #scrollOn(rows: Element[]): boolean {
    const view = this.#view();
    const tops = rows
      .filter((row) => row.isConnected && row.textContent?.trim())
      .map((row) => row.getBoundingClientRect().top);
    const toLast = Math.max(...tops) - view.top;
    const isInside = this.#pane === this.list || this.list.contains(this.#pane);
    const left = isInside
      ? Number.POSITIVE_INFINITY
      : this.list.getBoundingClientRect().bottom - view.top;
    if (left < this.#pane.clientHeight / 2) return false;
    const before = this.#pane.scrollTop;
    const least = this.#pane.clientHeight / 2;
    scrollPane(this.#pane, { top: before + Math.max(toLast - least / 2, least) });
    return this.#pane.scrollTop !== before;
  }

  /** Goes down once more for the next columns, if there are any. */
  #nextPass(): boolean {
    const pane = this.#sideways;
    if (!pane || this.#chars > MAX_CHARS) return false;
    const before = pane.scrollLeft;
    scrollPane(pane, { left: before + pane.clientWidth * 0.8 });
    if (pane.scrollLeft === before) return false;
    scrollPane(this.#pane, { top: 0 });
    [this.#read, this.#inPass] = [new WeakMap(), new Set()];
    return true;
  }

  #total(): number | null {
    const declared = declaredRows(this.list);
    return declared === undefined ? null : Math.max(declared - this.#head.size, 0);
  }

  finish(): Gathered {
    scrollPane(this.#pane, { top: this.#start.top });
    if (this.#sideways) scrollPane(this.#sideways, { left: this.#start.left });
    const last = this.#last ?? Number.POSITIVE_INFINITY;
    const wanted = [...this.#rows.values()]
      .filter(({ place }) => place <= last)
      .sort((a, b) => a.place - b.place);
    const columns: string[] = [];
    for (const names of this.#head.values()) {
      names.forEach((name, at) => {
        columns[at] = `${columns[at] ?? ""} ${name}`.trim();
      });
    }
    const filled = (cells: string[]): string[] => Array.from(cells, (cell) => cell ?? "");
    let stoppedBy: Gathered["stoppedBy"] = this.#chars > MAX_CHARS ? "size" : null;
    if (this.#last !== undefined) stoppedBy = "until";
    if (wanted.length > this.limit) stoppedBy = "limit";
    return {
      columns: filled(columns),
      rows: wanted.slice(0, this.limit).map(({ cells }) => filled(cells)),
      total: this.#total(),
      stoppedBy,
    };
  }
}

/** Tells the page at once, which the browser would do only at the next frame, if it draws any. */
function scrollPane(pane: Element, to: ScrollToOptions): void {
  pane.scrollTo({ ...to, behavior: "instant" });
  const isPage = pane === document.scrollingElement;
  (isPage ? document : pane).dispatchEvent(new Event("scroll", { bubbles: isPage }));
}
