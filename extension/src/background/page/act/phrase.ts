/** Actions on a phrase: select it, or replace it. */

import { Fault } from "../../../errors/fault";
import type { Phrase, Target } from "../../../generated/protocol";
import { clip } from "../../../text/strings";
import type { Frame, Item, Snapshot } from "../outline/snapshot";
import { inEachFrame } from "../tab/capture";
import { Gone } from "../tab/script";
import { NotYet } from "../tab/visit";
import { describeTarget } from "../target/describe";
import { aim } from "./aim";
import { indexOf, paste, selectInEditor } from "./editor";
import * as input from "./input";
import { authorizeFocus, guarded, TERMINAL } from "./keyboard";
import type { Step } from "./step";

/** Where to look: an element, or with no node a whole frame. */
interface Scope {
  frame: Frame;
  node: number | null;
}

export async function selectText(step: Step, target: Target | null, phrase: Phrase): Promise<void> {
  if (!target) {
    return step.visit.retry(async () => {
      const { frames } = await step.capturePage();
      const scopes = frames.map((frame) => ({ frame, node: null }));
      await select(step, scopes, phrase, "The page");
    });
  }
  await step.on(target, "any", async ({ frame, node }, snapshot) => {
    const field = await searchableField(step, frame, node);
    if (field.drawn) {
      return selectDrawn(step, snapshot, { ...field.part, frame }, phrase, describeTarget(target));
    }
    const scope = { frame, node: field.kind === "text" ? field.part.node : node };
    await select(step, [scope], phrase, describeTarget(target));
  });
}

export async function replaceText(
  step: Step,
  target: Target,
  phrase: Phrase,
  text: string,
): Promise<void> {
  const { visit } = step;
  const name = describeTarget(target);
  const { frame, node, snapshot, before, drawn } = await step.on(
    target,
    "field",
    async (item, snapshot) => {
      const { frame } = item;
      const { kind, part, readOnly, drawn } = await searchableField(step, frame, item.node);
      if (kind !== "text") {
        throw new Fault("INVALID_ARGUMENT", `${name} is no text field or editor. Name one.`);
      }
      if (readOnly) throw new NotYet("TIMEOUT", `${name} stayed read-only.`);
      if (drawn) {
        await selectDrawn(step, snapshot, { ...part, frame }, phrase, name);
        const before = await visit.call(frame, "drawnText", part.node);
        return { frame, node: part.node, snapshot, before, drawn };
      }
      await aim(visit, snapshot, { ...part, frame }, "field");
      await select(step, [{ frame, node: part.node }], phrase, name);
      const before = await visit.call(frame, "textOfField", part.node, false);
      return { frame, node: part.node, snapshot, before, drawn };
    },
  );
  const focus = await authorizeFocus(step, snapshot, text);
  if (focus.frame !== frame || focus.part.node !== node) {
    throw new Fault("COMMAND_FAILED", `${name} gave the focus away. Nothing was replaced.`);
  }
  await guarded(step, frame, () => {
    if (!text) return input.sendChord(step, frame, { key: "Backspace", modifiers: [] });
    return drawn ? paste(step, { frame, node }, text) : input.insert(step, frame, text);
  });
  step.typed = true;
  const [added = "", removed = ""] = [text, phrase.text].map((it) => it.replace(/\s/g, ""));
  if (drawn) {
    return visit.retry(async () => {
      if (added === removed || (await visit.call(frame, "drawnText", node)) !== before) return;
      throw new NotYet("COMMAND_FAILED", `${name} did not take the text, and is as it was.`);
    });
  }
  const after = await visit.call(frame, "textOfField", node, true);
  if (before === null || after === null) return;
  if (after.includes(added) && after.length === before.length + added.length - removed.length)
    return;
  if (after === before) {
    throw new Fault("COMMAND_FAILED", `${name} did not take the text, and is as it was.`);
  }
  step.notes.push("The field does not hold exactly that text.");
}

async function searchableField({ visit }: Step, frame: Frame, node: number) {
  const field = await visit.call(frame, "field", node);
  // Whether a phrase is found would tell what the field holds.
  if (field.secret) {
    throw new Fault("SECRET_FIELD", "That field is secret, so its text cannot be searched.");
  }
  if (field.drawn && TERMINAL.test(field.part.text)) {
    throw new Fault("INVALID_ARGUMENT", "A terminal has no text to edit. Use type or press.");
  }
  return field;
}

async function selectDrawn(
  step: Step,
  snapshot: Snapshot,
  editor: Item,
  phrase: Phrase,
  name: string,
): Promise<void> {
  await aim(step.visit, snapshot, editor, "field");
  step.begin();
  await step.visit.call(editor.frame, "focus", editor.node, "keep");
  const { part, frame } = await authorizeFocus(step, snapshot, "");
  if (frame !== editor.frame || part.node !== editor.node) {
    throw new Fault("COMMAND_FAILED", `${name} gave the focus away. Nothing changed.`);
  }
  await selectInEditor(step, snapshot, editor, phrase, name);
}

async function select(step: Step, scopes: Scope[], phrase: Phrase, name: string): Promise<void> {
  const { visit } = step;
  const { text } = phrase;
  const counts = await inEachFrame(
    visit,
    scopes.map(({ frame }) => frame),
    (frame) => visit.call(frame, "countPhrase", scopes[0]?.node ?? null, text),
  );
  const all = scopes.flatMap((scope, at) =>
    Array.from({ length: counts[at] ?? 0 }, (_, index) => ({ ...scope, index })),
  );
  const chosen = all[indexOf(phrase, all.length, name)];
  if (!chosen) throw new Gone();
  step.frame = chosen.frame;
  step.begin();
  if (!(await visit.call(chosen.frame, "selectPhrase", chosen.node, text, chosen.index))) {
    const quoted = JSON.stringify(clip(text, 80));
    throw new NotYet("COMMAND_FAILED", `${name} does not let ${quoted} be selected.`);
  }
}
