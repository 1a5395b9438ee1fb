/** Sets a checkbox, a radio button or a switch, in as many clicks as it takes. */

import { Fault } from "../../../errors/fault";
import type { Target } from "../../../generated/protocol";
import { type Item, keyOf } from "../outline/snapshot";
import { capture } from "../tab/capture";
import { Gone } from "../tab/script";
import { describeTarget } from "../target/describe";
import { matches } from "../target/locate";
import * as input from "./input";
import type { Step } from "./step";

/** Enough to go round three states, after a first click that only gives the focus. */
const MAX_CLICKS = 4;
/** How long a control gets to answer a click before the click counts as ignored. */
const ANSWER_MS = 1_000;
const POLL_MS = 50;

type State = boolean | "mixed";

/** A control and its state. Undefined once the page has taken it away, as a list does with a task. */
type Seen = { item: Item; state: State } | undefined;

export async function check(step: Step, target: Target, wanted: boolean): Promise<void> {
  let seen = await clickUnless(step, target, wanted);
  if (seen?.state === wanted) {
    step.notes.push(`It was already ${nameOf(wanted)}.`);
    step.expected.push(keyOf(seen.item));
    return;
  }
  let wasIgnored = false;
  for (let clicks = 1; seen; clicks++) {
    const before = seen.state;
    seen = await answer(step, target, seen.item, before);
    // A click that seemed to be ignored may only have been slow, and then the next one undoes it.
    if (seen?.state === wanted && wasIgnored) seen = await answer(step, target, seen.item, wanted);
    if (!seen || seen.state === wanted) break;
    const isIgnored = seen.state === before;
    if (clicks === MAX_CLICKS || (isIgnored && (wasIgnored || step.visit.left <= 0))) {
      throw refusal(target, seen.state);
    }
    wasIgnored ||= isIgnored;
    seen = await clickUnless(step, target, wanted);
    if (seen?.state === wanted) break;
  }
  if (!seen) return;
  const { item } = seen;
  step.expected.push(keyOf(item));
  step.checks.push(async () => {
    // A page may take the change back when its server refuses it.
    const last = step.inert ? undefined : await look(step, target, item);
    if (last && last.state !== wanted) throw refusal(target, last.state);
  });
}

function nameOf(state: State): string {
  if (state === "mixed") return state;
  return state ? "checked" : "unchecked";
}

function refusal(target: Target, state: State): Fault {
  return new Fault(
    "COMMAND_FAILED",
    `${describeTarget(target)} did not take the click, and is ${nameOf(state)}. Read the page for why.`,
  );
}

/** Returns the control as it was before the click. */
function clickUnless(step: Step, target: Target, wanted: boolean): Promise<Seen> {
  const { visit } = step;
  return step.on(target, "toggle", async (item, snapshot) => {
    const state = await visit.call(item.frame, "checked", item.node);
    if (state === null) {
      throw new Fault(
        "INVALID_ARGUMENT",
        `${describeTarget(target)} is not a checkbox, radio or switch. Click it instead.`,
      );
    }
    if (state && !wanted && item.role === "radio") {
      throw new Fault("INVALID_ARGUMENT", "A radio button cannot be unchecked. Check another one.");
    }
    if (state !== wanted) {
      await input.clickItem(step, snapshot, item, input.PLAIN);
    }
    return { item, state };
  });
}

/** Waits for the state to be another than `before`, and longer while a request is out. */
async function answer(step: Step, target: Target, item: Item, before: State): Promise<Seen> {
  const { visit, began } = step;
  const isAsking = (): boolean =>
    visit.session.network.requests.some(
      ({ order, endedAt }) =>
        order > (began?.requests ?? 0) && Date.now() - (endedAt ?? Date.now()) < ANSWER_MS,
    );
  const stopAt = Date.now() + ANSWER_MS;
  let seen = await look(step, target, item);
  while (seen?.state === before && visit.left > 0 && (Date.now() < stopAt || isAsking())) {
    await visit.until(() => false, POLL_MS);
    seen = await look(step, target, seen.item);
  }
  return seen;
}

/** The state of the control, or of the one that the page has drawn in its place. */
async function look(step: Step, target: Target, item: Item): Promise<Seen> {
  const { visit } = step;
  try {
    const state = await visit.call(item.frame, "checked", item.node);
    return state === null ? undefined : { item, state };
  } catch (error) {
    if (!(error instanceof Gone)) throw error;
  }
  const snapshot = await capture(visit);
  if (snapshot.top.documentId !== step.before?.top.documentId) return undefined;
  // A selector may now mean the next row's box.
  const { shown } =
    target.by === "css" ? { shown: [] } : await matches(visit, snapshot, target, "toggle");
  const [redrawn, another] = shown.filter(({ text }) => text === item.text);
  if (another || redrawn?.checked === undefined) return undefined;
  return { item: redrawn, state: redrawn.checked };
}
