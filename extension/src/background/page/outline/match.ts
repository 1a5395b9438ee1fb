/** Finds the items that a name, a label or a visible text means. */

import { fold } from "../../../text/fold";
import { squash, wholeWords } from "../../../text/strings";
import type { Item, Snapshot } from "./snapshot";

/** What the command is going to do, which settles a tie between a field and its caption. */
export type TargetKind = "any" | "field" | "list" | "toggle" | "region";

const SUITS: Record<TargetKind, RegExp> = {
  any: /./,
  field: /^(textbox|searchbox|combobox|spinbutton|slider)$/,
  list: /^(combobox|listbox|radiogroup)$/,
  toggle: /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/,
  region: /^(heading|pane|dialog|form|table|grid|radiogroup|region|navigation|iframe)$/,
};

/** Ignores case, spacing and the marks that decorate labels. */
function normalize(text: string): string {
  return squash(text.toLowerCase().replace(/[‘’]/g, "'")).replace(/\s*[*:…]+$/, "");
}

function roleOf(item: Item, snapshot: Snapshot): string {
  return item.role ?? (snapshot.lineOf(item)?.heading ? "heading" : "text");
}

type Test = (item: Item) => boolean;

function firstTier(snapshot: Snapshot, pool: Item[], tiers: Test[]): Item[] {
  for (const tier of tiers) {
    const found = pool.filter(tier);
    // Behind an open dialog nothing can be used.
    const inDialog = found.filter((item) => snapshot.lineOf(item)?.modal);
    if (found.length > 0) return inDialog.length > 0 ? inDialog : found;
  }
  return [];
}

function tests(text: string): {
  same: Test;
  named: Test;
  aliased: Test;
  partly: Test;
  unaccented: Test;
} {
  const wanted = normalize(text);
  const folded = fold(wanted);
  // Made only if no name is exact, since that takes longer than the whole search.
  let words: RegExp | undefined;
  const mayBe = (other: string): boolean => other.length < wanted.length * 2 + 8;
  const is = (other: string): boolean => mayBe(other) && normalize(other) === wanted;
  return {
    same: (item) => item.text.trim() === text,
    named: (item) => is(item.text),
    aliased: (item) => item.aliases?.some(is) ?? false,
    partly: (item) => {
      words ??= wholeWords(wanted);
      return words.test(item.text);
    },
    // The last resort, since an accent can make another word.
    unaccented: (item) => mayBe(item.text) && fold(normalize(item.text)) === folded,
  };
}

export function matchRole(snapshot: Snapshot, role: string, name: string): Item[] {
  const pool = snapshot.items.filter((item) => roleOf(item, snapshot) === role);
  return matchName(snapshot, pool, name);
}

export function matchName(snapshot: Snapshot, pool: Item[], name: string): Item[] {
  const { same, named, aliased, partly, unaccented } = tests(name);
  return firstTier(snapshot, pool, [same, named, aliased, partly, unaccented]);
}

export function matchText(snapshot: Snapshot, text: string, want: TargetKind): Item[] {
  const { named, aliased, partly, unaccented } = tests(text);
  const suits: Test = (item) =>
    want === "any" ? item.control === true : SUITS[want].test(roleOf(item, snapshot));
  const exactly: Test = (item) => named(item) || aliased(item);
  const loosely: Test[] = [(item) => suits(item) && partly(item)];
  // For a click, exact text beats part of a button's name; for typing, any field beats text.
  const middle = want === "any" ? [exactly, ...loosely] : [...loosely, exactly];
  const tiers = [
    (item: Item) => suits(item) && exactly(item),
    // A list with no label goes by what it shows.
    (item: Item) => want === "list" && suits(item) && named({ ...item, text: item.value ?? "" }),
    ...middle,
    partly,
    (item: Item) => suits(item) && unaccented(item),
    unaccented,
  ];
  const found = firstTier(snapshot, snapshot.items, tiers);
  const distinct = [
    ...new Map(found.map((item) => [`${item.frame.frameId}:${item.node}`, item])).values(),
  ];
  if (want === "any" || want === "region") return distinct;
  const meant = distinct.map((item) =>
    item.role ? item : (captioned(snapshot, item, suits) ?? item),
  );
  const suited = meant.some(suits) ? meant.filter(suits) : meant;
  // A combobox shares its label with the list that it opens.
  const [first, second] = suited;
  const isPair = suited.length === 2 && first?.role === "combobox" && second?.role === "listbox";
  return isPair && second.index === (first.index ?? 0) + 1 ? [first] : suited;
}

/** The unlabelled field that directly follows a piece of text. */
function captioned(snapshot: Snapshot, caption: Item, suits: Test): Item | undefined {
  const from = (caption.index ?? 0) + 1;
  const next = snapshot.items
    .slice(from, from + 3)
    .find((item) => /[\p{L}\d]/u.test(item.text) || item.role);
  return next && suits(next) ? next : undefined;
}
