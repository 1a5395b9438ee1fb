/** Turns a target into exactly one element, or into an error that helps to name it better. */

import { Fault } from "../../../errors/fault";
import type { Signals, Target } from "../../../generated/protocol";
import type { Match } from "../../../page/scan/inspect";
import { clip } from "../../../text/strings";
import { matchRole, matchText, type TargetKind } from "../outline/match";
import { identitiesOf } from "../outline/refs";
import type { Frame, Item, Snapshot } from "../outline/snapshot";
import { inEachFrame } from "../tab/capture";
import { NotYet, type Visit } from "../tab/visit";
import { describeItems, describeTarget, similarControls } from "./describe";
import { isPartOf, withPiece, wordsOf } from "./parts";
import { candidatesFor, isPlausible, relocate } from "./relocate";

const SELECTOR =
  /^([#.][a-z_]|\[[\w-]+[~^$*|]?=|(a|button|div|form|h\d|img|input|li|select|span|textarea)([#.[:]\w| ?> ))/i;

/** The target as a selector, if it is a text that looks like one. */
function asSelector(target: Target): string | undefined {
  return target.by === "text" && SELECTOR.test(target.text) ? target.text : undefined;
}

/** Fails at once if a text that is not on the page would find something as a selector. */
export async function refuseBareSelector(
  visit: Visit,
  snapshot: Snapshot,
  target: Target,
): Promise<void> {
  const selector = asSelector(target);
  if (!selector || (await bySelector(visit, snapshot, selector).catch(() => [])).length === 0)
    return;
  throw new Fault(
    "INVALID_ARGUMENT",
    `No text is ${describeTarget(target)}. ${prefixAdvice(selector)}`,
  );
}

function prefixAdvice(selector: string): string {
  return `For a selector, write ${describeTarget({ by: "css", selector })}`;
}

/** Everything that the target means now. `hidden` elements are left out of the outline. */
export async function matches(
  visit: Visit,
  snapshot: Snapshot,
  target: Target,
  want: TargetKind,
): Promise<{ shown: Item[]; hidden: Item[] }> {
  if (target.by === "text") return { shown: matchText(snapshot, target.text, want), hidden: [] };
  if (target.by === "role") {
    return { shown: matchRole(snapshot, target.role, target.name), hidden: [] };
  }
  const found =
    target.by === "css"
      ? await bySelector(visit, snapshot, target.selector)
      : target.by === "locator"
        ? await byLocator(visit, snapshot, target.signals)
        : await byRef(visit, snapshot, target.number);
  const items = (shown: boolean): Item[] =>
    found.filter((match) => match.shown === shown).map((match) => match.item);
  return { shown: items(true), hidden: items(false) };
}

interface Found {
  item: Item;
  shown: boolean;
}

function adopt(snapshot: Snapshot, frame: Frame, { part, shown }: Match): Found {
  const outlined = snapshot.find(frame, part.node);
  return { item: outlined ?? { ...part, frame }, shown: shown || outlined !== undefined };
}

async function bySelector(visit: Visit, snapshot: Snapshot, selector: string): Promise<Found[]> {
  const found = await inEachFrame(visit, snapshot.frames, async (frame) => {
    const selected = await visit.call(frame, "select", selector);
    if (selected) return selected.map((match) => adopt(snapshot, frame, match));
    throw new Fault("INVALID_ARGUMENT", `${JSON.stringify(selector)} is not a CSS selector.`);
  });
  return found.flatMap((items) => items ?? []);
}

async function byLocator(visit: Visit, snapshot: Snapshot, saved: Signals): Promise<Found[]> {
  const [only, another] = saved.css ? await bySelector(visit, snapshot, saved.css) : [];
  if (only && !another && isPlausible(snapshot, saved, only.item)) return [only];
  return (await relocate(visit, snapshot, saved)).map((item) => ({ item, shown: true }));
}

async function byRef(visit: Visit, snapshot: Snapshot, ref: number): Promise<Found[]> {
  const identity = visit.session.refs.identity(ref);
  if (!identity) {
    throw new Fault(
      "NOT_FOUND",
      `e${ref} is not a ref of this tab, or is long gone. Read the page for its refs.`,
    );
  }
  const item = identitiesOf(snapshot).recognize(identity);
  if (item) {
    visit.session.refs.inherit(ref, item);
    return [{ item, shown: true }];
  }
  // It may be hidden for now, or never have been in the outline, as with a `css=` match.
  const frame = snapshot.frames.find(({ documentId }) => documentId === identity.documentId);
  if (!frame || (identity.outlined && snapshot.find(frame, identity.node))) return [];
  const match = await visit.call(frame, "partAt", identity.node);
  const same = match && (match.part.text === identity.name || !identity.outlined);
  return same ? [adopt(snapshot, frame, match)] : [];
}

export async function locate(
  visit: Visit,
  snapshot: Snapshot,
  target: Target,
  want: TargetKind,
  { evenHidden } = { evenHidden: false },
): Promise<Item> {
  const { shown, hidden } = await matches(visit, snapshot, target, want);
  const items =
    shown.length === 0 && evenHidden && hidden.length > 0
      ? hidden
      : await closest(visit, snapshot, target, shown);
  const [only] = items;
  if (only && items.length === 1) return only;
  if (only) {
    const list = describeItems(visit, snapshot, items);
    throw new Fault(
      "AMBIGUOUS",
      `${describeTarget(target)} means ${items.length} elements. Use a ref:${list}`,
    );
  }
  if (hidden.length > 0)
    throw new NotYet("TIMEOUT", `${describeTarget(target)} is hidden. Reveal it first.`);
  if (target.by === "ref") throw stale(visit, snapshot, target.number);
  await refuseBareSelector(visit, snapshot, target);
  const selector = asSelector(target);
  if (selector) {
    throw new NotYet(
      "NOT_FOUND",
      `No text is ${describeTarget(target)}. ${prefixAdvice(selector)}`,
    );
  }
  const near =
    target.by === "css"
      ? []
      : target.by === "locator"
        ? candidatesFor(snapshot, target.signals)
        : similarControls(snapshot, target.by === "text" ? target.text : target.name);
  const next =
    near.length > 0
      ? `Similar:${describeItems(visit, snapshot, near.slice(0, 4))}`
      : "Read the page.";
  throw new NotYet("NOT_FOUND", `Nothing on the page is ${describeTarget(target)}. ${next}`);
}

/** Improves on matches that are partial or missing. */
async function closest(
  visit: Visit,
  snapshot: Snapshot,
  target: Target,
  found: Item[],
): Promise<Item[]> {
  const words = wordsOf(target);
  if (!words || !found.every((item) => isPartOf(words, item))) return found;
  // What a closed list shows is its value, yet people call it by that.
  const showing = snapshot.items.filter(
    ({ role, value }) => role === "combobox" && value?.toLowerCase() === words.toLowerCase(),
  );
  const mayBeList = target.by !== "role" || target.role === "combobox";
  const isOffered = found.some(({ control }) => control);
  if (showing.length > 0 && mayBeList && !isOffered) return showing;
  const pieces = found.length > 1 ? await withPiece(visit, found, words) : [];
  return pieces.length > 0 ? pieces : found;
}

function stale(visit: Visit, snapshot: Snapshot, ref: number): Fault {
  const identity = visit.session.refs.identity(ref);
  if (!identity || !snapshot.frames.some((frame) => frame.documentId === identity.documentId)) {
    return new Fault(
      "NOT_FOUND",
      `e${ref} belongs to a page that the tab has left. Read this one.`,
    );
  }
  const [mark] = identity.marks;
  const near = mark && identity.hadLookAlikes ? ` near ${JSON.stringify(clip(mark, 60))}` : "";
  const was = `e${ref} was ${identity.role ?? "text"} ${JSON.stringify(clip(identity.name, 80))}${near}`;
  const alikes = identitiesOf(snapshot).lookAlikes(identity);
  const candidates =
    alikes.length > 0 ? alikes : similarControls(snapshot, identity.name).slice(0, 4);
  const next =
    candidates.length > 0
      ? `Candidates:${describeItems(visit, snapshot, candidates)}`
      : "Read the page.";
  return new Fault("NOT_FOUND", `${was}, and nothing is clearly that now. ${next}`);
}
