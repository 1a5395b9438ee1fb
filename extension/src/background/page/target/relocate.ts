/** Finds the element that a saved locator means, in a page that may have been redesigned. */

import type { Mend, Signals } from "../../../generated/protocol";
import { areSameFamily, best, type Fit, score } from "../mend/score";
import { captionOf, frameOf, nameOf, surroundingsOf } from "../mend/signals";
import type { Item, Snapshot } from "../outline/snapshot";
import { inEachFrame } from "../tab/capture";
import { NotYet, type Visit } from "../tab/visit";
import { elementOf, similarControls } from "./describe";
import { withPiece } from "./parts";

/** How long to wait before using a mended match, in case the original is still being drawn. */
const GRACE_MS = 500;

const mends = new WeakMap<Visit, Map<Signals, Mend>>();

/** One item if the signals single it out; otherwise all that fit equally, or none. */
export async function relocate(visit: Visit, snapshot: Snapshot, saved: Signals): Promise<Item[]> {
  const all = await fitting(visit, snapshot, saved);
  // Behind an open dialog nothing can be used.
  const inDialog = all.filter(({ item }) => snapshot.lineOf(item)?.modal);
  const fits = best(inDialog.length > 0 ? inDialog : all);

  const made = mends.get(visit) ?? new Map<Signals, Mend>();
  mends.set(visit, made);
  made.delete(saved);
  const [only, another] = fits;
  if (only && !another && !only.intact) {
    made.set(saved, { was: saved, now: (await elementOf(visit, snapshot, only.item)).signals });
  }
  return fits.map(({ item }) => item);
}

async function fitting(
  visit: Visit,
  snapshot: Snapshot,
  saved: Signals,
): Promise<(Fit & { item: Item })[]> {
  const sameFamily = snapshot.items.filter((item) =>
    areSameFamily(saved.role, item.role ?? "text"),
  );
  const byPart = saved.part === saved.name;
  const titled = new Set(byPart ? await withPiece(visit, sameFamily, saved.name) : []);
  const fits = await inEachFrame(visit, snapshot.frames, async (frame) => {
    const items = sameFamily.filter((item) => item.frame.documentId === frame.documentId);
    if (!items[0] || frameOf(snapshot, items[0]) !== saved.frame) return [];
    // The attributes around a run of text are its container's, and say nothing of the text.
    const nodes = saved.role === "text" ? [] : items.map((item) => item.node);
    const attributes = await visit.call(frame, "attributesOfAll", nodes);
    return items.flatMap((item, at) => {
      const own = attributes[at] ?? {};
      const fit = score(saved, {
        ...own,
        label: own.label ?? captionOf(snapshot, item, own),
        role: item.role ?? "text",
        name: titled.has(item) ? saved.name : nameOf(item),
        surroundings: () => surroundingsOf(snapshot, item),
      });
      return fit ? [{ ...fit, item }] : [];
    });
  });
  return fits.flatMap((inFrame) => inFrame ?? []);
}

/** Whether what a locator's selector finds now can be taken at the selector's word. */
export function isPlausible(snapshot: Snapshot, saved: Signals, item: Item): boolean {
  if (item.role !== saved.role) return false;
  // "The first result" is meant to find another link each time.
  if (nameOf(item) !== saved.name) return item.role === "link" && item.listed === true;
  return !saved.row || surroundingsOf(snapshot, item).row.includes(saved.row);
}

/** For an agent to choose from when nothing fits: of its kind, and by its words first. */
export function candidatesFor(snapshot: Snapshot, saved: Signals): Item[] {
  const byWords = [saved.name, saved.nearby.join(" ")].flatMap((words) =>
    similarControls(snapshot, words),
  );
  const all = new Set([...byWords, ...snapshot.items.filter((item) => item.role === saved.role)]);
  return [...all].filter((item) => areSameFamily(saved.role, item.role ?? "text"));
}

/** The locators that this call had to mend. */
export function mendsOf(visit: Visit): Mend[] {
  return [...(mends.get(visit)?.values() ?? [])];
}

export function awaitOriginal(visit: Visit): void {
  const { timeoutMs } = visit.options;
  if (mendsOf(visit).length > 0 && timeoutMs - visit.left < Math.min(GRACE_MS, timeoutMs / 2)) {
    throw new NotYet("NOT_FOUND", "The target is not on the page yet. Try again.");
  }
}
