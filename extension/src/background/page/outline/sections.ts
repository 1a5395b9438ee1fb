/** The lines of a large page's far sections, kept so that a scan need only name them. */

import type { Scan } from "../../../page/scan/model";
import type { PageLine } from "./snapshot";

let lastSerial = 0;

export class KeptSections {
  /** Each section's lines are a range of the scan that last had them. */
  readonly #ranges = new Map<number, { from: number; to: number }>();
  /** The whole scan, with the kept lines in their places. */
  readonly scan: Scan;

  constructor(
    readonly documentId: string,
    partial: Scan,
    earlier: KeptSections | undefined,
  ) {
    const [given, lines] = [partial.lines as PageLine[], [] as PageLine[]];
    const kept = (earlier?.scan.lines ?? []) as PageLine[];
    let next = 0;
    for (const { id, at, length } of partial.sections ?? []) {
      copy(given, { from: next, to: at }, lines);
      next = at + (length ?? 0);
      const from = lines.length;
      for (const line of given.slice(at, next)) line.serial = ++lastSerial;
      copy(given, { from: at, to: next }, lines);
      const range = length === undefined && earlier && earlier.#ranges.get(id);
      if (range) copy(kept, range, lines);
      this.#ranges.set(id, { from, to: lines.length });
    }
    copy(given, { from: next, to: given.length }, lines);
    this.scan = { ...partial, lines };
  }

  get ids(): number[] {
    return [...this.#ranges.keys()];
  }
}

function copy(
  lines: PageLine[],
  { from, to }: { from: number; to: number },
  into: PageLine[],
): void {
  for (const line of lines.slice(from, to)) into.push(line);
}
