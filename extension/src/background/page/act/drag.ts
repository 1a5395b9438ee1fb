/** Drags in a straight line, whether the page follows the pointer or uses HTML5 dragging. */

import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../errors/fault";
import type { DropTarget, PointerTarget, Target } from "../../../generated/protocol";
import type { Point } from "../../../page/scan/model";
import type { Item, Snapshot } from "../outline/snapshot";
import { NotYet } from "../tab/visit";
import { describeTarget } from "../target/describe";
import { locate } from "../target/locate";
import { wordsOf } from "../target/parts";
import { type Aim, aim, aimAt } from "./aim";
import { deliver, mouse } from "./input";
import { REACTION_MS } from "./pointer";
import type { Step } from "./step";

/** Further than any library's threshold for telling a drag from a click. */
const NUDGE = 8;
const STEPS = 5;
/** Some libraries look at the pointer on a timer, so it rests over the target for a few frames. */
const RESTING_STEPS = 5;

interface Route {
  from: Aim;
  /** Gives the direction. For an element out of view it is only a guess. */
  towards: Point;
  /** The end in the top frame. Asking may scroll the page. */
  end(): Promise<Point>;
  /** It goes to another list, and must not enter those on the way, which would take the item. */
  leaps: boolean;
}

export async function drag(step: Step, source: PointerTarget, to: DropTarget): Promise<void> {
  const { visit } = step;
  step.reactionMs = REACTION_MS;
  const { route, snapshot } =
    "element" in source
      ? await step.on(source.element, "any", async (item, snapshot) => {
          const from = await aim(visit, snapshot, item, "click", step.words);
          return { route: await plan(step, snapshot, from, to), snapshot };
        })
      : await visit.retry(async () => {
          const snapshot = await step.capturePage();
          const from = await aimAt(visit, snapshot, source.point);
          await step.choose(from.item, snapshot);
          return { route: await plan(step, snapshot, from, to), snapshot };
        });
  await deliver(
    step,
    () => dragTrusted(step, route),
    () => dragByEvents(step, snapshot, route),
  );
}

async function plan(step: Step, snapshot: Snapshot, from: Aim, to: DropTarget): Promise<Route> {
  const { visit } = step;
  let point: Point;
  if ("offset" in to) point = { x: from.point.x + to.offset.x, y: from.point.y + to.offset.y };
  else if ("point" in to.at) point = to.at.point;
  else return planToElement(step, snapshot, from, to.at.element);
  // This refuses a point outside the viewport, or in a frame of a denied site.
  await aimAt(visit, snapshot, point);
  return { from, towards: point, end: async () => point, leaps: false };
}

async function planToElement(
  step: Step,
  snapshot: Snapshot,
  from: Aim,
  target: Target,
): Promise<Route> {
  const { visit } = step;
  const named = await locate(visit, snapshot, target, "any");
  await step.admit(snapshot, named, wordsOf(target) ?? "");
  const { frame } = named;
  const isNear = frame === from.item.frame;
  const node = isNear ? await visit.call(frame, "planDrop", from.item.node, named.node) : null;
  const zone: Item = { ...named, node: node ?? named.node };
  if (node !== null) step.checks.push(() => verifyDrop(step, named, target));
  const { x, y, width, height } = await visit.call(frame, "bounds", zone.node);
  const shift = isNear ? offsetOf(from) : { x: 0, y: 0 };
  return {
    from,
    towards: { x: x + width / 2 + shift.x, y: y + height / 2 + shift.y },
    end: async () => (await aim(visit, snapshot, zone, "place")).point,
    leaps: node !== null,
  };
}

function verifyDrop({ visit }: Step, { frame }: Item, target: Target): Promise<void> {
  return visit.retry(async () => {
    const wrong = await visit.call(frame, "misplaced");
    if (!wrong) return;
    const where = wrong.under ? `: it is under ${JSON.stringify(wrong.under)}` : "";
    throw new NotYet(
      "COMMAND_FAILED",
      `It was dropped, but did not land in ${describeTarget(target)}${where}. Read the page.`,
    );
  });
}

/** Where the frame of an aim lies in the top frame. */
function offsetOf({ point, local }: Aim): Point {
  return { x: point.x - local.x, y: point.y - local.y };
}

function between(start: Point, end: Point, share: number): Point {
  return { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
}

/** The point so many pixels from the start, and no further than the end. */
function along(start: Point, end: Point, pixels: number): Point {
  return between(start, end, Math.min(pixels / Math.hypot(end.x - start.x, end.y - start.y), 1));
}

async function dragByEvents(step: Step, snapshot: Snapshot, route: Route): Promise<void> {
  const { from } = route;
  const end = await aimAt(step.visit, snapshot, await route.end());
  if (end.item.frame !== from.item.frame) {
    throw new Fault(
      "COMMAND_FAILED",
      "Dragging between frames needs the debugger, which is not attached.",
    );
  }
  const start = along(from.local, end.local, NUDGE);
  await step.visit.call(from.item.frame, "sendDrag", from.local, start, end.local);
}

async function dragTrusted(step: Step, route: Route): Promise<void> {
  const { visit } = step;
  const { from } = route;
  const link = visit.session.debugger;
  // An HTML5 drag would be the system's; the debugger hands it over instead.
  let data: Protocol.Input.DragData | undefined;
  let entered = false;
  const stopListening = link.on("Input.dragIntercepted", (event) => {
    data = event.data;
  });
  const held = { button: "left", buttons: 1 } as const;
  let at = from.point;
  const move = async (point: Point): Promise<void> => {
    at = point;
    if (data) {
      await visit.send("Input.dispatchDragEvent", {
        type: entered ? "dragOver" : "dragEnter",
        ...at,
        data,
      });
      entered = true;
    } else {
      await mouse(step, { type: "mouseMoved", ...at, ...held });
    }
    await visit.call(from.item.frame, "nextFrame");
  };

  let isHeld = false;
  try {
    await visit.send("Input.setInterceptDrags", { enabled: true });
    await mouse(step, { type: "mouseMoved", ...at });
    visit.assertNotCancelled();
    isHeld = true;
    await mouse(step, { type: "mousePressed", ...at, ...held, clickCount: 1 });
    for (const pixels of [NUDGE / 2, NUDGE]) await move(along(from.point, route.towards, pixels));
    const end = await route.end();
    const start = route.leaps ? along(end, at, NUDGE) : at;
    for (let done = 1; done <= STEPS + RESTING_STEPS; done++) {
      await move(between(start, end, Math.min(done / STEPS, 1)));
    }
    if (data) await visit.send("Input.dispatchDragEvent", { type: "drop", ...at, data });
    await mouse(step, { type: "mouseReleased", ...at, button: "left", buttons: 0, clickCount: 1 });
    isHeld = false;
  } finally {
    stopListening();
    await link.endDrag(isHeld, data);
  }
}
