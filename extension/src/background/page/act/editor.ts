/** Input for editors and terminals that draw their own text, whose selection only input moves. */

import { Fault } from "../../../errors/fault";
import type { Phrase } from "../../../generated/protocol";
import type { Point } from "../../../page/scan/model";
import { clip, squash } from "../../../text/strings";
import type { Item, Snapshot } from "../outline/snapshot";
import { NotYet } from "../tab/visit";
import { aimAt, lift } from "./aim";
import * as input from "./input";
import { IS_MAC } from "./keys";
import type { Step } from "./step";

const MAX_PAGES = 200;
const KEYS = IS_MAC
  ? { all: "a", start: "ArrowUp", end: "ArrowDown" }
  : { all: "a", start: "Home", end: "End" };

/** The hidden element that has the focus. */
export type Editor = Pick<Item, "frame" | "node">;

export async function moveCaret(step: Step, editor: Editor, to: keyof typeof KEYS): Promise<void> {
  const { frame, node } = editor;
  await input.sendChord(step, frame, { key: KEYS[to], modifiers: [IS_MAC ? "meta" : "control"] });
  await step.visit.call(frame, "placeEditorCaret", node, to);
}

/** Puts the text in place of the selection. */
export async function paste(step: Step, { frame, node }: Editor, text: string): Promise<void> {
  if (!(await step.visit.call(frame, "offerPaste", node, text))) {
    await input.insert(step, frame, text);
  }
}

/** Selects the phrase as a person would: pages to it, clicks its start and shift-clicks its end. */
export async function selectInEditor(
  step: Step,
  snapshot: Snapshot,
  editor: Editor,
  phrase: Phrase,
  name: string,
): Promise<void> {
  const { visit } = step;
  const { frame, node } = editor;
  const { text, occurrence } = phrase;
  const quoted = JSON.stringify(clip(text, 80));
  await moveCaret(step, editor, "all");
  const total = await visit.call(frame, "countInEditor", node, text);
  // With everything selected, the next key would erase it.
  await moveCaret(step, editor, "start");
  const index = indexOf(phrase, total, name);
  const drawn = await pageTo(step, editor, text);
  // Which one is which can be told only while all are in sight.
  const ends = drawn.length === total ? drawn[index] : undefined;
  if (!ends) {
    const why = occurrence === null ? "in sight whole" : "in sight each time that it occurs";
    throw new Fault(
      "COMMAND_FAILED",
      `${name} does not draw ${quoted} ${why}. Give a short phrase that occurs once.`,
    );
  }
  for (const [at, end] of ends.entries()) {
    const aimed = await aimAt(visit, snapshot, await lift(visit, snapshot, frame, end, true));
    await input.click(step, aimed, { ...input.PLAIN, modifiers: at === 0 ? [] : ["shift"] });
  }
  await visit.call(frame, "focus", node, "keep");
  const isSelected = async (): Promise<boolean> => {
    const selected = await visit.call(frame, "editorSelection", node);
    return squash(selected).toLowerCase() === squash(text).toLowerCase();
  };
  if (await isSelected()) return;
  if ((await visit.call(frame, "selectInContext", node, text, index)) && (await isSelected()))
    return;
  throw new Fault("COMMAND_FAILED", `${name} does not let ${quoted} be selected.`);
}

/** Which of the occurrences is meant, from 0. */
export function indexOf({ text, occurrence }: Phrase, total: number, name: string): number {
  const quoted = JSON.stringify(clip(text, 80));
  if (total > 1 && occurrence === null) {
    throw new Fault(
      "AMBIGUOUS",
      `${name} has ${quoted} ${total} times. Give more of the text, or an occurrence from 1.`,
    );
  }
  if ((occurrence ?? 1) <= total) return (occurrence ?? 1) - 1;
  const has = total > 0 ? `has only ${total} of` : "does not have";
  throw new NotYet("NOT_FOUND", `${name} ${has} ${quoted}. Nothing changed.`);
}

async function pageTo(step: Step, editor: Editor, text: string): Promise<[Point, Point][]> {
  const { visit } = step;
  const { frame, node } = editor;
  let drawn = await visit.call(frame, "drawnPhrases", node, text);
  for (let pages = 0; drawn.length === 0 && pages < MAX_PAGES && visit.left > 0; pages++) {
    await input.sendChord(step, frame, { key: "PageDown", modifiers: [] });
    drawn = await visit.call(frame, "drawnPhrases", node, text);
  }
  return drawn;
}
