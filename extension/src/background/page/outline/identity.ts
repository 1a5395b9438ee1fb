/**
 * Tells look-alikes apart by the text around them: the Delete button in Alice's row.
 *
 * An item's row is the largest piece of the page that holds it and none of its look-alikes.
 * Each part carries the depth at which it joins the one before, so a row is a run of parts.
 */

import { type Item, keyOf, type Snapshot } from "./snapshot";

/** How far a row is read on each side of its item. */
const REACH = 12;
/** An action asks about this few kinds, and searching for each is quicker than sorting the page. */
const FEW_KINDS = 6;

export interface Identity {
  key: string;
  node: number;
  /** The outline showed it, as opposed to a selector finding it. */
  outlined: boolean;
  documentId: string;
  role: string | undefined;
  name: string;
  /** Parts that join deeper than this were in its row. */
  depth: number;
  /** Texts of its row that no look-alike's row had, most telling first. */
  marks: string[];
  hadLookAlikes: boolean;
  listed: boolean;
  /** It comes from a skim, which may have missed look-alikes. */
  provisional: boolean;
}

interface Row {
  depth: number;
  texts: string[];
}

interface Group {
  rows: Map<Item, Row>;
  /** How many of the rows hold each text. */
  counts: Map<string, number>;
}

const kindOf = (role: string | undefined, name: string): string => `${role}\n${name.trim()}`;

export class Identities {
  #kinds = new Map<string, Item[]>();
  #hasAllKinds = false;
  readonly #groups = new Map<string, Group>();

  constructor(readonly snapshot: Snapshot) {}

  of(item: Item): Identity {
    const { rows, counts } = this.#group(item.role, item.text);
    const row = rows.get(item);
    const hasNeighbours = !this.snapshot.lineOf(item)?.distant;
    const own = row && hasNeighbours ? row.texts.filter((text) => counts.get(text) === 1) : [];
    // Row numbers shift and amounts change, so words tell more than figures.
    const words = own.filter((text) => /\p{L}/u.test(text));
    return {
      key: keyOf(item),
      node: item.node,
      outlined: item.index !== undefined,
      documentId: item.frame.documentId,
      role: item.role,
      name: item.text,
      depth: row?.depth ?? 0,
      marks: (words.length > 0 ? words : own).slice(0, 4),
      hadLookAlikes: rows.size > 1,
      listed: item.listed === true,
      provisional: this.snapshot.omitted !== undefined,
    };
  }

  /** The texts around an item, for a person or a flow to know it by. */
  nearby(item: Item): string[] {
    const { marks } = this.of(item);
    return marks.length > 0 ? marks : this.#texts(item, this.#nearestDepth(item)).slice(0, 4);
  }

  /** Every text of an item's row. */
  rowOf(item: Item): string[] {
    return this.#group(item.role, item.text).rows.get(item)?.texts ?? [];
  }

  /** The text that tells an item from its look-alikes, if it has any. */
  distinction(item: Item): string | undefined {
    const alone = this.#members(item.role, item.text).length === 1;
    return alone ? undefined : this.of(item).marks[0];
  }

  lookAlikes(identity: Identity): Item[] {
    const all = this.#members(identity.role, identity.name);
    return all.filter((item) => item.frame.documentId === identity.documentId);
  }

  /** The one item that the identity means now, if that is beyond doubt. */
  recognize(identity: Identity): Item | undefined {
    if (!identity.outlined) return undefined;
    const [mark] = identity.marks;
    const { rows } = this.#group(identity.role, identity.name);
    const alikes = this.lookAlikes(identity);
    const texts = (item: Item): string[] => {
      const bound = rows.size > 1 ? (rows.get(item)?.depth ?? -1) : -1;
      return this.#texts(item, Math.max(bound, Math.min(identity.depth, this.#nearestDepth(item))));
    };
    const needsMark = identity.hadLookAlikes || (identity.listed && mark !== undefined);
    const same = alikes.find((item) => keyOf(item) === identity.key);
    // Nothing tells it from its look-alikes but the element itself.
    if (same && (!needsMark || mark === undefined)) return same;
    // Its marks may be shared by a row that the skim left out, so only the element itself will do.
    if (identity.provisional) {
      const around = same ? this.#texts(same, identity.depth) : [];
      return identity.marks.every((text) => around.includes(text)) ? same : undefined;
    }
    if (this.snapshot.omitted && !same) return undefined;

    const marked = alikes.filter((item) => texts(item).some((t) => identity.marks.includes(t)));
    const fits = (item: Item): boolean => mark !== undefined && texts(item).includes(mark);
    const [only, another] = needsMark || alikes.length > 1 ? marked : alikes;
    if (only && !another && (fits(only) || (!needsMark && alikes.length === 1))) return only;
    if (same && fits(same) && marked.every(fits)) return same;

    // A button may rename itself, from Play to Pause; in a list it may have become another row's.
    const renamed = this.snapshot.items.find(
      (item) => item.role && item.role === identity.role && keyOf(item) === identity.key,
    );
    if (!renamed || same || marked.length > 0) return undefined;
    const stays = mark !== undefined && this.#texts(renamed, identity.depth).includes(mark);
    const repeated = identity.listed || identity.hadLookAlikes;
    return (repeated ? stays && this.#isOwnRow(renamed, identity) : alikes.length === 0)
      ? renamed
      : undefined;
  }

  /** In a list of bare links the marks are the neighbours, which say nothing about the link. */
  #isOwnRow(item: Item, identity: Identity): boolean {
    const line = this.snapshot.lineOf(item);
    const onLine = line?.parts.some((part) => part.text.trim() === identity.marks[0]);
    return identity.hadLookAlikes || onLine === true;
  }

  #members(role: string | undefined, name: string): Item[] {
    const { items } = this.snapshot;
    const [kind, text] = [kindOf(role, name), name.trim()];
    if (this.#hasAllKinds || this.#kinds.has(kind)) return this.#kinds.get(kind) ?? [];
    this.#hasAllKinds = this.#kinds.size === FEW_KINDS;
    const isAlike = (item: Item): boolean => item.role === role && item.text.trim() === text;
    if (this.#hasAllKinds) this.#kinds = Map.groupBy(items, (it) => kindOf(it.role, it.text));
    else this.#kinds.set(kind, items.filter(isAlike));
    return this.#kinds.get(kind) ?? [];
  }

  #group(role: string | undefined, name: string): Group {
    const kind = kindOf(role, name);
    const known = this.#groups.get(kind);
    if (known) return known;
    const members = this.#members(role, name);
    const group: Group = { rows: new Map(), counts: new Map() };
    members.forEach((item, at) => {
      const depth =
        members.length === 1
          ? this.#nearestDepth(item)
          : Math.max(this.#meeting(members[at - 1], item), this.#meeting(item, members[at + 1]));
      const texts = this.#texts(item, depth);
      group.rows.set(item, { depth, texts });
      for (const text of texts) group.counts.set(text, (group.counts.get(text) ?? 0) + 1);
    });
    this.#groups.set(kind, group);
    return group;
  }

  /** The depth of the deepest element that holds both items. */
  #meeting(first: Item | undefined, second: Item | undefined): number {
    if (first?.index === undefined || second?.index === undefined) return -1;
    let depth = Number.POSITIVE_INFINITY;
    for (let at = first.index + 1; at <= second.index; at++) {
      depth = Math.min(depth, this.snapshot.items[at]?.join ?? 0);
    }
    return depth;
  }

  /** The row that takes in the nearest text, or failing that the nearest neighbour. */
  #nearestDepth(item: Item): number {
    const { items } = this.snapshot;
    const index = item.index ?? -1;
    const isText = (other: Item): boolean => !other.role && /[\p{L}\d]/u.test(other.text);
    const before = items.slice(Math.max(index - REACH, 0), Math.max(index, 0));
    const after = items.slice(index + 1, index + 1 + REACH);
    const depth = Math.max(
      this.#meeting(before.findLast(isText) ?? before.at(-1), item),
      this.#meeting(item, after.find(isText) ?? after[0]),
    );
    return depth - 1;
  }

  #texts(item: Item, depth: number): string[] {
    const { items } = this.snapshot;
    if (item.index === undefined) return [];
    let from = item.index;
    let to = item.index + 1;
    while (from > 0 && item.index - from < REACH && (items[from]?.join ?? 0) > depth) from--;
    while (to - item.index <= REACH && (items[to]?.join ?? depth) > depth) to++;
    const others = items.slice(from, to).filter((other) => other !== item);
    const texts = others.map((other) => other.text.trim());
    return [...new Set(texts.filter((text) => /[\p{L}\d]/u.test(text)))];
  }
}
