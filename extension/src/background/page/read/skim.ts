/** The first read of a large page scans only around the view. Its cursor has the rest scanned. */

import { Fault } from "../../../errors/fault";
import type { ReadPage } from "../../../generated/protocol";
import type { SkimOptions } from "../../../page/scan/model";
import { type Entry, fits, viewFirst } from "../outline/order";
import type { Listing, Position } from "../outline/pager";
import { renderLine, SAMPLE_REF } from "../outline/render";
import { keyOf, type PageLine, type Snapshot } from "../outline/snapshot";
import { capture } from "../tab/capture";
import type { Visit } from "../tab/visit";

/** More than any text has. */
const CHARS_PER_TOKEN = 6;
/** The most of a budget that a map gets. */
const MAP_SHARE = 0.45;
const CHANGED = "(the page has changed since the last part)";

/** What a skim must give, unless the read needs the whole page. */
export function skimFor(request: ReadPage): SkimOptions | undefined {
  const { query, target, fromTop, mode, maxTokens } = request;
  if (query || target || fromTop || mode === "controls") return undefined;
  return { chars: maxTokens * CHARS_PER_TOKEN, mapTokens: maxTokens * MAP_SHARE };
}

/** Whether the read will end before the first line that was left out. */
export function suffices({ lines, omitted }: Snapshot, { mode, maxTokens }: ReadPage): boolean {
  if (!omitted) return true;
  const namer = mode === "text" ? undefined : SAMPLE_REF;
  const near = lines.filter((line) => !line.distant);
  // A page that does not fit gives its view and a map. Each line is at least two tokens.
  const isMapped = near.some((it) => it.inView) && lines.some((it) => it.heading && it.distant);
  return isMapped
    ? !fits(lines, maxTokens - omitted.lines * 2, namer)
    : !fits(near, maxTokens, namer);
}

/** What a read of a skimmed page has not given yet, from the whole page as it is now. */
export async function completed(
  visit: Visit,
  skimmed: Listing,
  { entry, offset }: Position,
): Promise<{ listing: Listing; position: Position }> {
  const snapshot = await capture(visit, { pdfs: true });
  if (snapshot.top.documentId !== skimmed.snapshot.top.documentId) {
    throw new Fault(
      "NOT_FOUND",
      "The tab has left the page of that cursor. Read again without it.",
    );
  }
  const then = keysOf(skimmed.snapshot.lines);
  const nameOf = (it: Entry | undefined): string | undefined =>
    typeof it === "object" ? then.get(it) : it;
  const wasInView = new Set([...then].flatMap(([line, key]) => (line.inView ? key : [])));
  const now = new Map<Entry, string>();
  for (const [line, key] of keysOf(snapshot.lines)) {
    now.set({ ...line, inView: wasInView.has(key) || undefined }, key);
  }
  const { view, rest } = viewFirst([...now.keys()].filter((it) => typeof it === "object"));
  const all = [...view, ...rest];
  const names = all.map((it) => now.get(it) ?? it);
  const given = skimmed.entries.slice(0, entry + 1).map(nameOf);
  const isSame = given.every((name, at) => name === names[at]);
  const isGiven = new Set<unknown>(given.slice(0, entry));
  const left = all.filter((_, at) => !isGiven.has(names[at]));
  return {
    listing: { snapshot, plain: skimmed.plain, entries: isSame ? left : [CHANGED, ...left] },
    position: { entry: 0, offset: isSame ? offset : 0 },
  };
}

/** A name for each line, by which it is known in another scan. */
function keysOf(lines: PageLine[]): Map<PageLine, string> {
  const seen = new Map<string, number>();
  const named = (line: PageLine): [PageLine, string] => {
    const key = `${line.parts[0] && keyOf(line.parts[0])} ${renderLine(line, undefined)}`;
    const repeats = seen.get(key) ?? 0;
    seen.set(key, repeats + 1);
    return [line, `${repeats} ${key}`];
  };
  return new Map(lines.map(named));
}
