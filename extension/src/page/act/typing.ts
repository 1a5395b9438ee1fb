/** The steps before and after typing, joined so that each costs one trip to the page. */

import { connected } from "../dom/nodes";
import { type Caret, type Field, type Focus, field, focus, focused, holds } from "./fields";
import { guardSecrets, unguard, watchLifting } from "./guards";
import { reach } from "./reach";

/** Describes the field. If it is a plain one with nothing in the way, this also starts typing. */
export async function tryTyping(
  node: number,
  caret: Caret,
  guard: boolean,
): Promise<{ field: Field; focus?: Focus }> {
  const found = field(node);
  if (found.kind !== "text" || found.secret || found.readOnly || found.drawn)
    return { field: found };
  const isCalledOff = watchLifting();
  const point = await reach(found.part.node, "field", null);
  if ("obstacle" in point || point.entersFrame || isCalledOff()) return { field: found };
  return { field: found, focus: await startTyping(found.part.node, caret, guard) };
}

export async function startTyping(node: number, caret: Caret, guard: boolean): Promise<Focus> {
  focus(node, caret);
  if (guard) guardSecrets();
  // A framework may pass the focus on as soon as it hears of it.
  await Promise.resolve();
  return focused();
}

export function endTyping(node: number, text: string): { blocked: boolean; held: boolean } {
  return { blocked: unguard().blocked, held: connected(node) !== undefined && holds(node, text) };
}
