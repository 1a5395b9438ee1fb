/**
 * Scans each far part of a large page once. The worker keeps its lines, and later scans only name
 * it for as long as its markup, its size, its surroundings and its probes stay the same.
 */

import { counterSteps } from "./generated";
import type { Lines, ScanContext } from "./lines";
import type { Section } from "./model";
import { Mutations } from "./mutations";
import { type Probe, Separable, type Shortcut } from "./shortcut";

/** A taller element is split into its children, so that one change does not cost the whole page. */
const MAX_SCREENS = 20;

interface Reading {
  element: Element;
  probe: Probe;
  was: ReturnType<Probe>;
}

interface Scanned {
  id: number;
  /** All that its lines depend on, apart from the readings. */
  signature: string;
  readings: Reading[];
  fields: Element[];
  parts: number;
  chars: number;
}

let known: { mutations: Mutations; scanned: WeakMap<Element, Scanned> } | undefined;
/** These cannot be kept whole, though their children may be. */
const volatile = new WeakSet<Element>();
let lastId = 0;

export class Sections implements Shortcut {
  readonly found: Section[] = [];
  readonly #kept: Set<number>;
  readonly #separable: Separable;
  readonly #mutations: Mutations;
  readonly #scanned: WeakMap<Element, Scanned>;
  readonly #surroundings = new Map<ScanContext, string>();
  /** The section that is being written. */
  #open: { readings: Reading[]; isVolatile: boolean } | undefined;

  constructor(
    private readonly walk: { out: Lines; fields: Element[]; within: Element | undefined },
    kept: number[],
  ) {
    if (!known?.mutations.catchUp()) known = { mutations: new Mutations(), scanned: new WeakMap() };
    [this.#mutations, this.#scanned] = [known.mutations, known.scanned];
    this.#kept = new Set(kept);
    this.#separable = new Separable(walk.out);
  }

  take(element: Element, outer: ScanContext, visit: () => void): void {
    const signature = this.#open ? undefined : this.#signatureOf(element, outer);
    const earlier = signature ? this.#scanned.get(element) : undefined;
    if (!signature) visit();
    else if (earlier?.signature === signature && this.#holds(earlier)) this.#reuse(earlier, outer);
    else this.#scan(element, signature, visit);
  }

  dependsOn(element: Element, probe: Probe): void {
    this.#open?.readings.push({ element, probe, was: probe(element) });
  }

  markVolatile(): void {
    if (this.#open) this.#open.isVolatile = true;
  }

  /** Nothing, if the element cannot be a section. */
  #signatureOf(element: Element, outer: ScanContext): string | undefined {
    const { out, within } = this.walk;
    const box = this.#separable.farBox(element, outer);
    if (!box || box.height > MAX_SCREENS * innerHeight || volatile.has(element)) return undefined;
    if (outer.inside || (within && element.contains(within))) return undefined;
    const parent = element.parentElement;
    // Mutations in a shadow root are not seen from the document.
    if (parent?.getRootNode() !== document) return undefined;
    const around =
      this.#surroundings.get(outer) ??
      JSON.stringify({ ...outer, band: undefined, since: this.#mutations.lastAround(parent) });
    this.#surroundings.set(outer, around);
    const size = `${Math.round(box.width)} ${Math.round(box.height)}`;
    return `${size} ${out.freshJoin} ${this.#mutations.lastWithin(element)} ${around}`;
  }

  #holds({ id, readings }: Scanned): boolean {
    return (
      this.#kept.has(id) && readings.every(({ element, probe, was }) => probe(element) === was)
    );
  }

  #reuse(scanned: Scanned, outer: ScanContext): void {
    const { out, fields } = this.walk;
    this.found.push({ id: scanned.id, at: out.lines.length });
    for (const field of scanned.fields) fields.push(field);
    out.skip(outer.depth, scanned);
  }

  #scan(element: Element, signature: string, visit: () => void): void {
    const { out, fields } = this.walk;
    const [at, firstField, steps] = [out.lines.length, fields.length, counterSteps()];
    const { parts, chars } = out;
    const open = { readings: [], isVolatile: false };
    this.#open = open;
    visit();
    this.#open = undefined;
    const lines = out.lines.slice(at);
    const standsAlone =
      out.freshJoin !== undefined &&
      counterSteps() === steps &&
      lines.every(({ inView, child }) => !inView && child === undefined);
    if (open.isVolatile || !standsAlone || out.full) {
      volatile.add(element);
      return;
    }
    const id = ++lastId;
    this.found.push({ id, at, length: lines.length });
    this.#scanned.set(element, {
      ...{ id, signature, readings: open.readings, fields: fields.slice(firstField) },
      ...{ parts: out.parts - parts, chars: out.chars - chars },
    });
  }
}
