/** Targets that name only some of an element's words. */

import type { Target } from "../../../generated/protocol";
import { squash, wholeWords } from "../../../text/strings";
import { normalize } from "../mend/words";
import type { Item } from "../outline/snapshot";
import type { Visit } from "../tab/visit";

/** These may be several things under one ref, so it matters where in them a click lands. */
const COMPOUND = /^(clickable|draggable|listbox|treeitem)$/;

export function isCompound(item: Item): boolean {
  return COMPOUND.test(item.role ?? "");
}

export function wordsOf(target: Target): string | undefined {
  if (target.by === "text") return squash(target.text);
  return target.by === "role" ? squash(target.name) : undefined;
}

/** Whether the words are in the item's name, and are neither all of it nor another of its names. */
export function isPartOf(words: string, item: Item): boolean {
  if (!words || words === item.text || !wholeWords(words).test(item.text)) return false;
  const wanted = normalize(words);
  return ![item.text, ...(item.aliases ?? [])].some((name) => normalize(name) === wanted);
}

/** The items in which the words stand on their own: as the title, or as one of several things. */
export async function withPiece(visit: Visit, items: Item[], words: string): Promise<Item[]> {
  const candidates = items.filter((item) => item.control && isPartOf(words, item));
  const found = await Promise.all(
    [...Map.groupBy(candidates, (item) => item.frame)].map(async ([frame, own]) => {
      const nodes = own.map((item): [number, boolean] => [item.node, isCompound(item)]);
      const answers = await visit.call(frame, "arePieces", nodes, words);
      return own.filter((_, at) => answers[at]);
    }),
  );
  return found.flat();
}
