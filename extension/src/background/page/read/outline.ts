/** Reads a page within a budget: what is in view, what a query asks for, or one part of it. */

import { Fault } from "../../../errors/fault";
import type {
  FindElements,
  FoundElements,
  PageInfo,
  PageState,
  PageView,
  ReadPage,
} from "../../../generated/protocol";
import { clip } from "../../../text/strings";
import {
  affordable,
  bestFirst,
  controlLines,
  dialogsFirst,
  type Entry,
  fits,
  linesOf,
  viewFirst,
  writeMap,
} from "../outline/order";
import { fill, type Listing, type Position } from "../outline/pager";
import { BudgetedText, renderItem } from "../outline/render";
import type { Item, PageLine, Snapshot } from "../outline/snapshot";
import { estimateTokens } from "../outline/tokens";
import { capture, seek } from "../tab/capture";
import type { Visit } from "../tab/visit";
import { elementOf, similarControls } from "../target/describe";
import { locate, matches } from "../target/locate";
import { completed, skimFor, suffices } from "./skim";

/** What the hub adds around the text: the tab, the cursor and the marks of untrusted text. */
const FRAMING_TOKENS = 50;
/** The share of a budget that the map of the rest may take from what is in view. */
const MAP_SHARE = 0.3;
/** For the headings that follow a query with no match. */
const MISS_TOKENS = 200;
/** A read with a larger budget has room for more of a huge list than a scan gives by default. */
const WHOLE_TOKENS = 20_000;
const START: Position = { entry: 0, offset: 0 };

export async function read(visit: Visit, request: ReadPage): Promise<PageView> {
  const resumed = request.cursor ? await resume(visit, request.cursor) : undefined;
  const { snapshot, lines } = resumed
    ? { ...resumed.listing, lines: [] }
    : await select(visit, request);
  const page = fitted(await visit.page(visit.framed), request.maxTokens);
  const plain = resumed?.listing.plain ?? request.mode === "text";
  const room = request.maxTokens - FRAMING_TOKENS - estimateTokens(`${page.title} ${page.url}`);
  const output = new BudgetedText(room, plain ? undefined : visit.session.refs.namer(snapshot));

  const { entries, stop } = resumed
    ? { ...resumed.listing, stop: fill(output, resumed.listing.entries, resumed.position) }
    : write(output, lines, request, snapshot.omitted?.headings);
  const listing: Listing = resumed?.listing ?? { snapshot, entries, plain };
  const linesLeft = entries.length - stop.entry + (snapshot.omitted?.lines ?? 0);
  return {
    page,
    text: visit.session.secrets.redact(output.toString()),
    cursor: linesLeft > 0 ? visit.session.pager.cursor(listing, stop) : null,
    linesLeft,
    estimated: snapshot.omitted !== undefined,
    cut: snapshot.cut,
  };
}

async function resume(
  visit: Visit,
  cursor: string,
): Promise<{ listing: Listing; position: Position }> {
  const { listing, position } = visit.session.pager.resume(cursor);
  if (listing.snapshot.frames.some((frame) => !visit.permits(frame.url))) {
    throw new Fault("DENIED", "The site rules have changed since that read. Read again.");
  }
  return listing.snapshot.omitted ? completed(visit, listing, position) : { listing, position };
}

/** Keeps a long title or URL from eating a small budget. */
function fitted({ title, url }: PageInfo, tokens: number): PageInfo {
  const shorten = (text: string): string => {
    let short = text;
    while (estimateTokens(short) > tokens / 8) short = clip(short, Math.floor(short.length * 0.8));
    return short;
  };
  return { title: shorten(title), url: shorten(url) };
}

async function select(
  visit: Visit,
  request: ReadPage,
): Promise<{ snapshot: Snapshot; lines: PageLine[] }> {
  const isWhole = request.maxTokens > WHOLE_TOKENS;
  if (isWhole) seek(visit, true);
  let snapshot = await capture(visit, { pdfs: true, skim: isWhole ? undefined : skimFor(request) });
  if (!suffices(snapshot, request)) snapshot = await capture(visit, { pdfs: true });
  let { lines } = snapshot;
  if (request.target) {
    const item = await locate(visit, snapshot, request.target, "region");
    // Text in a PDF stands for its page.
    const isHeading = (other: Item): boolean => snapshot.lineOf(other)?.heading !== undefined;
    const start =
      item.node < 0 ? snapshot.items.slice(0, (item.index ?? 0) + 1).findLast(isHeading) : item;
    const heading = start && isHeading(start) ? start : undefined;
    if (!heading) snapshot = await capture(visit, { within: item, pdfs: true });
    lines = linesOf(snapshot, heading);
  }
  return { snapshot, lines: request.mode === "controls" ? controlLines(snapshot, lines) : lines };
}

function write(
  output: BudgetedText,
  lines: PageLine[],
  { query, fromTop, target }: ReadPage,
  omittedHeadings: number | undefined,
): { entries: Entry[]; stop: Position } {
  const whole = (entries: Entry[]) => ({ entries, stop: fill(output, entries, START) });
  if (query) {
    const { entries, strong } = bestFirst(lines, query);
    if (strong > 0) return { entries, stop: fill(output, entries, START, strong) };
    output.text("(nothing matches the query; try other words, or none)");
    output.left = Math.min(output.left, MISS_TOKENS);
    writeMap(output, lines);
    return { entries: dialogsFirst(lines), stop: START };
  }
  const isWhole = omittedHeadings === undefined;
  if (fromTop || target || (isWhole && fits(lines, output.left - 8, output.namer)))
    return whole(dialogsFirst(lines));

  const { view, rest } = viewFirst(lines);
  const entries = [...view, ...rest];
  const mapped = rest.some((entry) => typeof entry !== "string" && entry.heading);
  const reserved = mapped ? Math.floor(output.left * MAP_SHARE) : 0;
  output.left -= reserved;
  const stop = fill(
    output,
    entries,
    START,
    mapped && view.length > 0 ? view.length : entries.length,
  );
  output.left = Math.min(output.left + reserved, reserved * 1.5);
  writeMap(output, entries.slice(stop.entry), omittedHeadings);
  return { entries, stop };
}

/** A few lines of what is in view, for after a navigation or a scroll. */
export function preview(
  visit: Visit,
  snapshot: Snapshot,
  tokens: number,
  viewOnly: boolean,
): string {
  const output = new BudgetedText(tokens, visit.session.refs.namer(snapshot));
  const { view, rest } = viewFirst(snapshot.lines);
  const ranked = (viewOnly ? view : [...view, ...rest]).filter(
    (entry) => typeof entry !== "string",
  );
  // Room is kept for the mark after a dialog.
  const chosen = affordable(ranked, tokens - 8, output.namer);
  const entries = dialogsFirst(snapshot.lines.filter((line) => chosen.has(line)));
  // A first line that is over the budget is given in part.
  fill(output, chosen.size > 0 ? entries : ranked.slice(0, 1), START);
  const left = snapshot.lines.length - chosen.size;
  return left > 0 ? `${output}\n(${left} more lines)` : output.toString();
}

export async function find(visit: Visit, { target, limit }: FindElements): Promise<FoundElements> {
  const snapshot = await capture(visit);
  const { shown } = await matches(visit, snapshot, target, "any");
  const loose = target.by === "text" ? similarControls(snapshot, target.text) : [];
  const items = [...new Set([...shown, ...loose])];
  const elements = items.slice(0, limit).map((item) => elementOf(visit, snapshot, item));
  return { total: items.length, elements: await Promise.all(elements) };
}

export function dialogOf(visit: Visit): PageState["dialog"] {
  const { dialog } = visit.session.debugger;
  if (!dialog) return null;
  const message = visit.permits(dialog.url)
    ? clip(visit.session.secrets.redact(dialog.message), 500)
    : "";
  return { kind: dialog.type, message };
}

export async function describe(visit: Visit): Promise<PageState> {
  const known = {
    loading: (await visit.tab()).status === "loading",
    debugger: visit.session.debugger.attached,
    dialog: dialogOf(visit),
  };
  const snapshot = known.dialog ? undefined : await capture(visit);
  const top = snapshot?.frames[0];
  if (!snapshot || !top)
    return { ...known, page: await visit.page(), viewport: null, focused: null };
  const { width, height, scrollY, pageHeight } = await visit.call(top, "documentState");
  const focus = await visit.focus(snapshot.frames).catch(() => undefined);
  const item = focus && snapshot.find(focus.frame, focus.part.node);
  return {
    ...known,
    page: await visit.page(),
    viewport: { width, height, scrollY: Math.max(Math.round(scrollY), 0), pageHeight },
    focused: item?.control ? renderItem(item, visit.session.refs.namer(snapshot)(item)) : null,
  };
}
