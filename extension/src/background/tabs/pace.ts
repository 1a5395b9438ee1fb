/** Keeps each call short, since the browser answers the person only between two calls. */

/** Each call is followed by a redraw of the strip, so shorter ones slow the whole change. */
const CALL_MS = 450;

/** Sizes each call by how long the last one took. */
export class Pace {
  #size: number;

  constructor(
    firstSize: number,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.#size = firstSize;
  }

  /** Calls `work` on one slice of the items after another, with the slice's offset. */
  async run<T>(items: T[], work: (slice: T[], offset: number) => Promise<unknown>): Promise<void> {
    for (let offset = 0; offset < items.length; ) {
      const slice = items.slice(offset, offset + this.#size);
      const started = this.now();
      await work(slice, offset);
      const fitting = Math.floor((slice.length * CALL_MS) / Math.max(this.now() - started, 1));
      // The next tabs may come from a larger window, and cost far more.
      const most = Math.max(this.#size, slice.length * 2);
      this.#size = Math.max(Math.min(fitting, most), 1);
      offset += slice.length;
    }
  }
}
