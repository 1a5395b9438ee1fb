/** The refs of one tab. A ref is bound for good to the identity its element had when first shown. */

import { Identities, type Identity } from "./identity";
import type { RefNamer } from "./render";
import { type Item, keyOf, type Snapshot } from "./snapshot";

const MAX_REFS = 20_000;
/** Refs outlive their elements, which a page may draw again; this many is a few reads' worth. */
const MAX_GONE = 400;
/** A sweep looks at the whole page, so it waits for this many new refs. */
const SWEEP_EVERY = 50;
const COUNTER = "lastRef";

/** One counter serves all tabs and outlives the worker, so a number is never given twice. */
let last = 0;
let saved = 0;

export async function loadRefCounter(): Promise<void> {
  if (last > 0) return;
  const stored = await chrome.storage.session.get<{ [COUNTER]?: number }>(COUNTER);
  last = Math.max(last, stored[COUNTER] ?? 0);
}

function nextNumber(): number {
  last++;
  if (last > saved) {
    saved = last + 500;
    void chrome.storage.session.set({ [COUNTER]: saved });
  }
  return last;
}

const cache = new WeakMap<Snapshot, Identities>();

export function identitiesOf(snapshot: Snapshot): Identities {
  const identities = cache.get(snapshot) ?? new Identities(snapshot);
  cache.set(snapshot, identities);
  return identities;
}

export class Refs {
  readonly #identities = new Map<number, Identity>();
  readonly #numbers = new Map<string, number>();
  #hasProvisional = false;
  #sweepAt = MAX_GONE + SWEEP_EVERY;

  identity(ref: number): Identity | undefined {
    return this.#identities.get(ref);
  }

  namer(snapshot: Snapshot): RefNamer {
    if (snapshot.omitted) this.#hasProvisional = true;
    else if (this.#hasProvisional) this.#confirm(snapshot);
    if (this.#identities.size >= this.#sweepAt && !snapshot.omitted) this.#sweep(snapshot);
    return (item) => `e${this.#number(item, snapshot)}`;
  }

  /** Lets the element that took another's place go on under its ref. */
  inherit(ref: number, item: Item): void {
    this.#numbers.set(slotOf(item), ref);
  }

  /** Gives the refs of a skim the identities that they have in the whole page. */
  #confirm(snapshot: Snapshot): void {
    const identities = identitiesOf(snapshot);
    for (const [ref, identity] of this.#identities) {
      const item = identity.provisional && identities.recognize(identity);
      if (item) this.#identities.set(ref, identities.of(item));
    }
    this.#hasProvisional = false;
  }

  /** Forgets the oldest refs whose elements have left the page. */
  #sweep({ items }: Snapshot): void {
    const present = new Set(items.map((item) => this.#numbers.get(slotOf(item))));
    const gone = [...this.#identities.keys()].filter((ref) => !present.has(ref));
    for (const ref of gone.slice(0, -MAX_GONE)) this.#identities.delete(ref);
    for (const [slot, ref] of this.#numbers) {
      if (!this.#identities.has(ref)) this.#numbers.delete(slot);
    }
    this.#sweepAt = Math.min(this.#identities.size + SWEEP_EVERY, MAX_REFS);
  }

  #number(item: Item, snapshot: Snapshot): number {
    const identities = identitiesOf(snapshot);
    const known = this.#numbers.get(slotOf(item));
    const identity = known === undefined ? undefined : this.#identities.get(known);
    if (known !== undefined && identity) {
      if (item.index === undefined || identities.recognize(identity) === item) return known;
    }
    const number = nextNumber();
    this.#identities.set(number, identities.of(item));
    this.#numbers.set(slotOf(item), number);
    for (const table of [this.#identities, this.#numbers] as Map<unknown, unknown>[]) {
      if (table.size > MAX_REFS) table.delete(table.keys().next().value);
    }
    return number;
  }
}

/** One element can hold several runs of text, and each may get a ref. */
function slotOf(item: Item): string {
  return item.role ? keyOf(item) : `${keyOf(item)}:${item.text}`;
}
