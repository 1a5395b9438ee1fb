/** Turns a target into exactly one element, or into an error that helps to name it better. */

import { Fault } from "../../fault";
import type { Element, Signals, Target } from "../../generated/protocol";
import type { Match } from "../../page/scan/inspect";
import { clip } from "../../page/strings";
import { candidatesFor, isPlausible, relocate } from "./mend/relocate";
import { placeOf } from "./mend/signals";
import { matchRole, matchText, type Want } from "./outline/match";
import { rank } from "./outline/rank";
import { identitiesOf } from "./outline/refs";
import { renderItem } from "./outline/render";
import type { Frame, Item, Snapshot } from "./outline/snapshot";
import { inEachFrame } from "./tab/capture";
import { NotYet, type Visit } from "./tab/visit";

const CANDIDATES = 8;
const SELECTOR =
  /^([#.][a-z_]|\[[\w-]+[~^$*|]?=|(a|button|div|form|h\d|img|input|li|select|span|textarea)([#.[:]\w| ?> ))/i;

export function spell(target: Target): string {
  if (target.by === "ref") return `e${target.number}`;
  if (target.by === "css") return `css=${clip(target.selector, 200)}`;
  if (target.by === "text") return JSON.stringify(clip(target.text, 200));
  const { role, name } = target.by === "locator" ? target.signals : target;
  const row = target.by === "locator" && target.signals.row;
  return `${role} ${JSON.stringify(clip(name, 200))}${row ? ` near ${JSON.stringify(row)}` : ""}`;
}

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
  throw new Fault("INVALID_ARGUMENT", `No text is ${spell(target)}. ${prefixAdvice(selector)}`);
}

function prefixAdvice(selector: string): string {
  return `For a selector, write ${spell({ by: "css", selector })}`;
}

/** An item as the agent sees it, with the text that tells it from its look-alikes. */
export function present(visit: Visit, snapshot: Snapshot, item: Item): string {
  const brief = { ...item, text: clip(item.text, 150) };
  const line = renderItem(brief, visit.session.refs.namer(snapshot)(item));
  const mark = identitiesOf(snapshot).distinction(item);
  return mark ? `${line} near ${JSON.stringify(clip(mark, 60))}` : line;
}

export async function elementOf(visit: Visit, snapshot: Snapshot, item: Item): Promise<Element> {
  const { secrets } = visit.session;
  const { href, ...attributes } = await visit.call(item.frame, "attributes", item.node);
  const signals = {
    ...attributes,
    ...placeOf(snapshot, item, attributes),
    href: href && secrets.strikeUrls(href),
    role: item.role ?? "text",
    name: secrets.strike(clip(item.text.trim(), 200)),
  };
  return { line: secrets.strike(present(visit, snapshot, item)), signals };
}

export function listOf(visit: Visit, snapshot: Snapshot, items: Item[]): string {
  const lines = items.slice(0, CANDIDATES).map((item) => `\n${present(visit, snapshot, item)}`);
  const more = items.length - lines.length;
  return lines.join("") + (more > 0 ? `\n(and ${more} more)` : "");
}

/** Everything that the target means now. `hidden` elements are left out of the outline. */
export async function matches(
  visit: Visit,
  snapshot: Snapshot,
  target: Target,
  want: Want,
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
  want: Want,
  { evenHidden } = { evenHidden: false },
): Promise<Item> {
  const { shown, hidden } = await matches(visit, snapshot, target, want);
  const items = shown.length === 0 && evenHidden ? hidden : shown;
  const [only] = items;
  if (only && items.length === 1) return only;
  if (only) {
    const list = listOf(visit, snapshot, items);
    throw new Fault(
      "AMBIGUOUS",
      `${spell(target)} means ${items.length} elements. Use a ref:${list}`,
    );
  }
  if (hidden.length > 0)
    throw new NotYet("TIMEOUT", `${spell(target)} is hidden. Reveal it first.`);
  if (target.by === "ref") throw stale(visit, snapshot, target.number);
  await refuseBareSelector(visit, snapshot, target);
  const selector = asSelector(target);
  if (selector) {
    throw new NotYet("NOT_FOUND", `No text is ${spell(target)}. ${prefixAdvice(selector)}`);
  }
  const near =
    target.by === "css"
      ? []
      : target.by === "locator"
        ? candidatesFor(snapshot, target.signals)
        : similar(snapshot, target.by === "text" ? target.text : target.name);
  const next =
    near.length > 0 ? `Similar:${listOf(visit, snapshot, near.slice(0, 4))}` : "Read the page.";
  throw new NotYet("NOT_FOUND", `Nothing on the page is ${spell(target)}. ${next}`);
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
  const candidates = alikes.length > 0 ? alikes : similar(snapshot, identity.name).slice(0, 4);
  const next =
    candidates.length > 0 ? `Candidates:${listOf(visit, snapshot, candidates)}` : "Read the page.";
  return new Fault("NOT_FOUND", `${was}, and nothing is clearly that now. ${next}`);
}

/** The controls that best match some words, judged with the text on their line. */
export function similar(snapshot: Snapshot, words: string): Item[] {
  const controls = snapshot.items.filter((item) => item.control);
  const lines = controls.map((item) => {
    const around = snapshot.lineOf(item)?.parts.filter((part) => !part.role) ?? [];
    return { parts: [item, item, ...around.slice(0, 6)] };
  });
  const passages = lines.map((_, at) => ({ from: at, to: at + 1, heading: at }));
  return rank(lines, passages, words).flatMap(({ from }) => controls[from] ?? []);
}
