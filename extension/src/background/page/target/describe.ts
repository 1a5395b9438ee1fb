/** Describes targets and elements to the agent, and suggests the ones that it may have meant. */

import type { Element, Target } from "../../../generated/protocol";
import { clip } from "../../../text/strings";
import { isField } from "../mend/score";
import { positionSignals } from "../mend/signals";
import { rank } from "../outline/rank";
import { identitiesOf } from "../outline/refs";
import { renderItem } from "../outline/render";
import type { Item, Snapshot } from "../outline/snapshot";
import type { Visit } from "../tab/visit";

const CANDIDATES = 8;

export function describeTarget(target: Target): string {
  if (target.by === "ref") return `e${target.number}`;
  if (target.by === "css") return `css=${clip(target.selector, 200)}`;
  if (target.by === "text") return JSON.stringify(clip(target.text, 200));
  const { role, name } = target.by === "locator" ? target.signals : target;
  const row = target.by === "locator" && target.signals.row;
  return `${role} ${JSON.stringify(clip(name, 200))}${row ? ` near ${JSON.stringify(row)}` : ""}`;
}

/** An item as the agent sees it, with the text that tells it from its look-alikes. */
export function describeItem(visit: Visit, snapshot: Snapshot, item: Item): string {
  const clipped = { ...item, text: clip(item.text, 150) };
  const line = renderItem(clipped, visit.session.refs.namer(snapshot)(item));
  const mark = identitiesOf(snapshot).distinction(item);
  return mark ? `${line} near ${JSON.stringify(clip(mark, 60))}` : line;
}

export async function elementOf(visit: Visit, snapshot: Snapshot, item: Item): Promise<Element> {
  const { secrets } = visit.session;
  const { href, part, ...attributes } = await visit.call(item.frame, "attributes", item.node);
  const signals = {
    ...attributes,
    ...positionSignals(snapshot, item, attributes),
    href: href && secrets.redactUrls(href),
    part: part && identifies(snapshot, item, part) ? secrets.redact(part) : undefined,
    role: item.role ?? "text",
    name: secrets.redact(clip(item.text.trim(), 200)),
  };
  return { line: secrets.redact(describeItem(visit, snapshot, item)), signals };
}

/** Whether an item's title alone tells it from the others of its role. */
function identifies({ items }: Snapshot, item: Item, title: string): boolean {
  const isTitled = ({ role, text }: Item): boolean =>
    role === item.role && text.startsWith(`${title} `);
  if (!item.control || isField(item.role) || !isTitled(item)) return false;
  return items.every((other) => other.text === item.text || !isTitled(other));
}

export function describeItems(visit: Visit, snapshot: Snapshot, items: Item[]): string {
  const lines = items
    .slice(0, CANDIDATES)
    .map((item) => `\n${describeItem(visit, snapshot, item)}`);
  const more = items.length - lines.length;
  return lines.join("") + (more > 0 ? `\n(and ${more} more)` : "");
}

/** The controls that best match some words, judged with the text on their line. */
export function similarControls(snapshot: Snapshot, words: string): Item[] {
  const controls = snapshot.items.filter((item) => item.control);
  const lines = controls.map((item) => {
    const around = snapshot.lineOf(item)?.parts.filter((part) => !part.role) ?? [];
    return { parts: [item, item, ...around.slice(0, 6)] };
  });
  const passages = lines.map((_, at) => ({ from: at, to: at + 1, heading: at }));
  return rank(lines, passages, words).flatMap(({ from }) => controls[from] ?? []);
}
