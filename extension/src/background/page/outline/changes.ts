/** Says what differs between two snapshots of a document. */

import { clip } from "../../../text/strings";
import { affordable } from "./order";
import { type BudgetedText, renderLine } from "./render";
import { keyOf, type PageLine, type Snapshot } from "./snapshot";

const GONE_NAMED = 3;

export interface Changes {
  /** New or altered lines. */
  fresh: PageLine[];
  gone: PageLine[];
  /** Lines that only changed places. */
  moved: PageLine[];
}

/** `expected` holds the keys of fields whose new value the agent set itself and need not hear. */
export function compare(before: Snapshot, after: Snapshot, expected: Set<string>): Changes {
  const content = (line: PageLine): string => {
    let text = "";
    for (const item of line.parts) {
      text += `\n${item.text}${item.struck ? "\t~" : ""}`;
      if (!item.role) continue;
      const own = expected.has(keyOf(item)) ? "" : `${item.value ?? ""}\t${item.checked ?? false}`;
      text += `\t${item.role}\t${item.role === "pane" ? "" : (item.state ?? "")}\t${own}`;
    }
    return text;
  };
  const positionKey = (line: PageLine): string => (line.parts[0] ? keyOf(line.parts[0]) : "");

  // A line keeps its partner if it can; after a re-render any equal line will do.
  const partners = new Map<PageLine, PageLine>();
  let [fresh, gone] = [notKeptIn(before, after.lines), notKeptIn(after, before.lines)];
  for (const key of [(line: PageLine) => positionKey(line) + content(line), content]) {
    const waiting = Map.groupBy(gone.toReversed(), key);
    fresh = fresh.filter((line) => {
      const partner = waiting.get(key(line))?.pop();
      if (partner) partners.set(line, partner);
      return !partner;
    });
    const taken = new Set(partners.values());
    gone = gone.filter((line) => !taken.has(line));
  }
  const altered = new Set(fresh.map(positionKey));
  const missing = gone.filter((line) => !altered.has(positionKey(line)));
  return {
    fresh,
    gone: missing.length > 0 && fresh.length > 0 ? withoutRedrawn(before, missing, fresh) : missing,
    moved: fresh.length + gone.length === 0 ? displaced(before, after, content) : [],
  };
}

function notKeptIn(other: Snapshot, lines: PageLine[]): PageLine[] {
  const serials = new Set(other.lines.map(({ serial }) => serial));
  return lines.filter(({ serial }) => serial === undefined || !serials.has(serial));
}

/**
 * Leaves out the lines that were only redrawn with a difference: a fresh line of the same kind
 * has half of their texts, among them one that no other line had.
 */
function withoutRedrawn(before: Snapshot, gone: PageLine[], fresh: PageLine[]): PageLine[] {
  const textsOf = ({ parts }: PageLine): string[] =>
    parts.map(({ text }) => text.trim()).filter((text) => /[\p{L}\d]/u.test(text));
  const kindOf = (line: PageLine): string =>
    [line.row, line.heading, line.alert, line.modal].join();
  const earlier = Map.groupBy(before.items, ({ text }) => text.trim());
  const holders = new Map(fresh.flatMap((line) => textsOf(line).map((text) => [text, line])));
  return gone.filter((line) => {
    const texts = textsOf(line);
    return !texts.some((text) => {
      const redrawn = earlier.get(text)?.length === 1 && holders.get(text);
      if (!redrawn || kindOf(redrawn) !== kindOf(line)) return false;
      const kept = textsOf(redrawn);
      const shared = texts.filter((other) => kept.includes(other));
      return shared.length * 2 >= Math.min(texts.length, kept.length);
    });
  });
}

function displaced(
  before: Snapshot,
  after: Snapshot,
  content: (line: PageLine) => string,
): PageLine[] {
  const differs = (line: PageLine, at: number): boolean => {
    const earlier = before.lines[at];
    if (line.serial !== undefined && line.serial === earlier?.serial) return false;
    return earlier === undefined || content(earlier) !== content(line);
  };
  const first = after.lines.findIndex(differs);
  return first < 0 ? [] : after.lines.slice(first, after.lines.findLastIndex(differs) + 1);
}

export function isUrgent(line: PageLine): boolean {
  return line.alert === true || line.parts.some((item) => item.state?.includes("invalid"));
}

/** Alerts first, then dialogs, then what is in view, for as long as the budget lasts. */
export function writeChanges(output: BudgetedText, { fresh, gone, moved }: Changes): void {
  const urgency = (line: PageLine): number =>
    isUrgent(line) ? 0 : line.modal ? 1 : line.inView ? 2 : 3;
  const lines = [...fresh.toSorted((a, b) => urgency(a) - urgency(b)), ...moved].map((line) =>
    line.alert ? { ...line, prefix: "alert: " } : line,
  );
  const reserve = 60;
  if (moved.length > 0) output.text("(new order)");
  output.left -= reserve;
  const chosen = affordable(lines, output.left, output.namer);
  const given = lines.filter((line) => chosen.has(line) && output.line(line));
  output.left += reserve;
  if (given.length < lines.length)
    output.text(`(${lines.length - given.length} more changed lines)`);
  if (gone.length === 0) return;
  const named = gone.slice(0, GONE_NAMED).map((line) => clip(plain(line), 32));
  const more = gone.length > named.length ? ` and ${gone.length - named.length} more lines` : "";
  if (!output.text(`(gone: ${named.join("; ")}${more})`))
    output.text(`(${gone.length} lines gone)`);
}

function plain(line: PageLine): string {
  const parts = line.parts.map((item) => ({ ...item, value: undefined, excerpt: undefined }));
  const text = renderLine({ parts }, undefined).trim();
  return /[^\s|]/.test(text) ? text : (parts.find((item) => item.role)?.role ?? "an empty row");
}
