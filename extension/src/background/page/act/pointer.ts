/** Actions of the pointer: click, hover and scroll. */

import type { Direction, PointerTarget, Target } from "../../../generated/protocol";
import type { Point } from "../../../page/scan/model";
import { type Aim, aim, aimAt } from "./aim";
import * as input from "./input";
import type { Step } from "./step";

/** Menus and tips often open on a short timer. */
export const REACTION_MS = 250;

function atPoint(step: Step, point: Point, use: (aim: Aim) => Promise<void>): Promise<void> {
  return step.visit.retry(async () => {
    const snapshot = await step.capturePage();
    const aimed = await aimAt(step.visit, snapshot, point);
    await step.choose(aimed.item, snapshot);
    await use(aimed);
  });
}

export function click(step: Step, spot: PointerTarget, press: input.Press): Promise<void> {
  step.reactionMs = REACTION_MS;
  if ("point" in spot) return atPoint(step, spot.point, (aimed) => input.click(step, aimed, press));
  return step.on(spot.element, "any", (item, snapshot) =>
    input.clickItem(step, snapshot, item, press, step.words),
  );
}

export function hover(step: Step, spot: PointerTarget): Promise<void> {
  step.reactionMs = REACTION_MS;
  if ("point" in spot) return atPoint(step, spot.point, (aimed) => input.hover(step, aimed));
  return step.on(spot.element, "any", async (item, snapshot) =>
    input.hover(step, await aim(step.visit, snapshot, item, "pointer", step.words)),
  );
}

export async function scroll(
  step: Step,
  target: Target | null,
  way: Direction | null,
  pixels: number | null,
): Promise<void> {
  const { visit } = step;
  const item = target && (await step.on(target, way ? "region" : "any", async (found) => found));
  const frame = item?.frame ?? (await step.capturePage()).top;
  step.begin();
  step.scrolled = true;
  if (item && !way) return visit.call(frame, "reveal", item.node);
  const child = item && step.before?.lineOf(item)?.child;
  const inner = step.before?.frames.find(({ frameId }) => frameId === child);
  const node = inner ? null : (item?.node ?? null);
  const { moved, percent } = await visit.call(
    inner ?? frame,
    "scroll",
    node,
    way ?? "down",
    pixels,
  );
  step.notes.push(moved ? `Scrolled to ${percent}%.` : "It scrolls no further that way.");
  step.scrolled = moved;
}
