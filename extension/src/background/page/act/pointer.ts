/** Actions of the pointer: click, hover and scroll. */

import type { Direction, PointerTarget, Target } from "../../../generated/protocol";
import type { Need } from "../../../page/act/reach";
import { type Aim, aim, aimAt } from "./aim";
import * as input from "./input";
import type { Step } from "./step";

/** Menus and tips often open on a short timer. */
export const REACTION_MS = 250;

async function at(
  step: Step,
  spot: PointerTarget,
  need: Need,
  use: (aim: Aim) => Promise<void>,
): Promise<void> {
  const { visit } = step;
  step.reactionMs = REACTION_MS;
  if ("element" in spot) {
    return step.on(spot.element, "any", async (item, snapshot) =>
      use(await aim(visit, snapshot, item, need, step.words)),
    );
  }
  return visit.retry(async () => {
    const snapshot = await step.capturePage();
    const aimed = await aimAt(visit, snapshot, spot.point);
    await step.choose(aimed.item, snapshot);
    await use(aimed);
  });
}

export function click(step: Step, spot: PointerTarget, press: input.Press): Promise<void> {
  return at(step, spot, "click", (aimed) => input.click(step, aimed, press));
}

export function hover(step: Step, spot: PointerTarget): Promise<void> {
  return at(step, spot, "pointer", (aimed) => input.hover(step, aimed));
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
