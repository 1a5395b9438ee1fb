/** Finds where on the screen an element can be reached, through any number of frames. */

import { Fault } from "../../../errors/fault";
import type { ClickPoint, Need, Reach, Under } from "../../../page/act/reach";
import type { Point } from "../../../page/scan/model";
import { clip } from "../../../text/strings";
import type { Frame, Item, Snapshot } from "../outline/snapshot";
import { capture } from "../tab/capture";
import { Gone } from "../tab/script";
import { NotYet, type Visit } from "../tab/visit";
import { describeItem, describeItems } from "../target/describe";

export interface Aim {
  item: Item;
  /** In the item's own frame. */
  local: Point;
  /** In the top frame. */
  point: Point;
  opensTab: boolean;
  guarded?: true;
}

export async function aim(
  visit: Visit,
  snapshot: Snapshot,
  item: Item,
  need: Need | "guardedClick",
  words?: string,
): Promise<Aim> {
  const { frame, node } = item;
  const reach = await (need === "guardedClick"
    ? visit.call(frame, "reachAndGuard", node, words ?? null)
    : visit.call(frame, "reach", node, need, words ?? null));
  const { entersFrame, ...found } = await requireClear(visit, snapshot, frame, reach, item);
  const point = await lift(visit, snapshot, frame, found.point, need !== "place", item);
  return entersFrame
    ? aimAt(visit, snapshot, point)
    : { ...found, item, local: found.point, point };
}

/** Turns a point of a frame into one of the top frame. With `check`, nothing may cover it. */
export async function lift(
  visit: Visit,
  snapshot: Snapshot,
  start: Frame,
  { x, y }: Point,
  check: boolean,
  item?: Item,
): Promise<Point> {
  let point = { x, y };
  for (let frame = start; frame.frameId !== 0; ) {
    const parent = snapshot.frames.find(({ frameId }) => frameId === frame.parentFrameId);
    const host = snapshot.lines.find((line) => line.child === frame.frameId)?.parts[0];
    if (!parent || !host) throw new Gone();
    const reach = await visit.call(parent, "lift", host.node, point, check);
    ({ point } = await requireClear(visit, snapshot, parent, reach, item ?? host));
    frame = parent;
  }
  return point;
}

async function requireClear(
  visit: Visit,
  snapshot: Snapshot,
  frame: Frame,
  reach: Reach,
  item: Item,
): Promise<ClickPoint> {
  if (!("obstacle" in reach)) return reach;
  const name = describeItem(visit, snapshot, item);
  if (reach.obstacle !== "covered") {
    throw new NotYet("TIMEOUT", `${name} stayed ${reach.obstacle}. Retry once the page allows it.`);
  }
  const { role, text } = reach.by;
  const covered = `${name} is covered by ${role} ${JSON.stringify(clip(text, 80))}.`;
  if (visit.left > 0) throw new NotYet("TIMEOUT", `${covered} Dismiss that first.`);
  const marked = await capture(visit, { within: { ...reach.by, frame } });
  const controls = marked.items.filter((part) => part.inside && part.control);
  const next = controls.length > 0 ? `:${describeItems(visit, marked, controls)}` : ".";
  throw new Fault("TIMEOUT", `${covered} Dismiss that first${next}`);
}

/** Aims at whatever is under a point of the top frame. */
export async function aimAt(visit: Visit, snapshot: Snapshot, point: Point): Promise<Aim> {
  let local = point;
  for (let frame = snapshot.frames[0]; frame; ) {
    const under: Under | null = await visit.call(frame, "under", local);
    if (!under) {
      throw new Fault(
        "INVALID_ARGUMENT",
        "The point is outside the viewport; get_state gives its size.",
      );
    }
    if ("part" in under) {
      const item = snapshot.find(frame, under.part.node) ?? { ...under.part, frame };
      return { item, local, point, opensTab: under.opensTab };
    }
    frame = snapshot.frames.find(({ frameId }) => frameId === under.child);
    local = under.point;
  }
  throw new Fault("DENIED", "The point is in a frame that may not be driven. Choose another.");
}
