/** Actions of the keyboard: type and press. */

import { Fault } from "../../../errors/fault";
import type { Action, Chord, Target } from "../../../generated/protocol";
import type { Caret, Field } from "../../../page/act/fields";
import { clip, squash } from "../../../text/strings";
import { type Frame, type Item, keyOf, type Snapshot } from "../outline/snapshot";
import { Gone, type Result } from "../tab/script";
import { NotYet } from "../tab/visit";
import { aim } from "./aim";
import { type Editor, moveCaret, paste } from "./editor";
import * as input from "./input";
import { REACTION_MS } from "./pointer";
import { askAhead } from "./rest";
import type { Step } from "./step";

/** Suggestions usually come after a pause in typing. */
const SUGGESTION_MS = 600;
/** Keys that leave a secret field as it is and reveal nothing of it. */
const HARMLESS = /^(Tab|Enter|Escape|Home|End|Arrow\w+|Page\w+|Shift|Control|Alt|Meta|F\d+)$/;
const PICKER_FORMATS: Record<string, string> = {
  ...{ date: "2031-12-25", time: "13:45", "datetime-local": "2031-12-25T13:45" },
  ...{ month: "2031-12", week: "2031-W52", color: "#ff8800" },
};
/** These have no text to replace, and take "select all" for a command of their own. */
export const TERMINAL = /\bterminal\b/i;
const SEGMENTER = new Intl.Segmenter();

type Typing = Pick<Extract<Action, { kind: "type" }>, "text" | "append" | "keys">;
type Focused = Field & { frame: Frame };

const plain = (key: string): Chord => ({ key, modifiers: [] });

function secretField(): Fault {
  return new Fault(
    "SECRET_FIELD",
    "That field takes a password, one-time code or payment detail, and nothing went into it. " +
      "Ask the person to fill it in, with ask_person; only they can allow it, with the full preset.",
  );
}

/** The focused element, if text may go into it. */
export async function authorizeFocus(
  step: Step,
  snapshot: Snapshot,
  text: string,
  known?: Focused,
): Promise<Focused> {
  const focus = known ?? (await step.visit.focus(snapshot.frames));
  if (focus.secret && !step.visit.options.secrets) throw secretField();
  if (focus.secret) step.visit.session.secrets.learn([text]);
  step.secret ||= focus.secret;
  return focus;
}

/** Runs the input with the page itself refusing text for secret fields. */
export async function guarded(step: Step, frame: Frame, send: () => Promise<void>): Promise<void> {
  if (step.visit.options.secrets) return send();
  await step.visit.call(frame, "guardSecrets");
  try {
    await send();
  } catch (error) {
    if (!step.visit.isBlocked) await input.unguard(step, frame);
    throw error;
  }
  if ((await input.unguard(step, frame)).blocked) throw secretField();
}

export async function type(step: Step, action: Extract<Action, { kind: "type" }>): Promise<void> {
  const use = async (item: Item, snapshot: Snapshot): Promise<Snapshot> => {
    await typeInto(step, snapshot, item, action);
    return snapshot;
  };
  let snapshot: Snapshot;
  if (action.target) {
    snapshot = await step.on(action.target, "field", use);
  } else {
    snapshot = await step.capturePage();
    const { part, frame } = await authorizeFocus(step, snapshot, action.text);
    const item = snapshot.find(frame, part.node) ?? { ...part, frame };
    await step.choose(item, snapshot);
    await use(item, snapshot);
  }
  step.typed = true;
  if (!action.submit) return;
  step.reactionMs = Math.max(step.reactionMs, REACTION_MS);
  await input.sendChord(step, (await step.visit.focus(snapshot.frames)).frame, plain("Enter"));
}

export async function typeInto(
  step: Step,
  snapshot: Snapshot,
  item: Item,
  typing: Typing,
): Promise<void> {
  const { visit } = step;
  const { frame } = item;
  const { field, focus: started } = await tryTyping(step, item, typing);
  const { node } = field.part;
  const name = `${field.part.role} ${JSON.stringify(clip(field.part.text, 80))}`;
  if (field.secret && !visit.options.secrets) throw secretField();
  if (field.secret) visit.session.secrets.learn([typing.text]);
  step.secret ||= field.secret;
  if (field.kind === "list" || field.kind === "other") {
    const instead =
      field.kind === "list" ? "Use select." : "Name a text field, or click this to open one.";
    throw new Fault("INVALID_ARGUMENT", `${name} takes no text. ${instead}`);
  }
  if (field.readOnly) throw new NotYet("TIMEOUT", `${name} stayed read-only. Click it instead.`);
  if (!started) {
    await aim(visit, snapshot, snapshot.find(frame, node) ?? { ...field.part, frame }, "field");
    step.begin();
  }

  const earlier = field.drawn ? await visit.call(frame, "drawnText", node) : "";
  const caret = await caretFor(step, { frame, node }, typing);
  const start = field.drawn ? "keep" : caret;
  const first =
    started ?? (await visit.call(frame, "startTyping", node, start, !visit.options.secrets));
  try {
    if (field.kind === "picker") {
      const kind = await visit.call(frame, "pick", node, typing.text);
      const example = kind && (PICKER_FORMATS[kind] ?? "50");
      if (kind) throw new Fault("INVALID_ARGUMENT", `${name} takes a ${kind} such as ${example}.`);
    } else {
      // Only the top frame can tell by itself where input will go.
      const known = frame.frameId === 0 && "part" in first ? { ...first, frame } : undefined;
      const focus = await authorizeFocus(step, snapshot, typing.text, known);
      if (focus.part.node !== node || focus.frame !== frame) {
        await refuseIfLocked(step, { ...field, frame }, name);
        throw new Fault(
          "COMMAND_FAILED",
          `${name} gave the focus away. Type without a target to follow it.`,
        );
      }
      if (field.drawn) await enterInEditor(step, snapshot, focus, typing, caret);
      else await enter(step, snapshot, frame, typing, typing.keys || field.kind === "cell");
    }
  } catch (error) {
    if (!visit.isBlocked) await input.unguard(step, frame);
    throw error;
  }
  const ended = visit
    .call(frame, "endTyping", node, squash(typing.text))
    .catch((error: unknown) => {
      if (error instanceof Gone) return { blocked: false, held: false };
      throw error;
    });
  const { action } = step.request;
  if (started && !field.suggests && action.kind === "type" && !action.submit) {
    step.typed = true;
    ended.catch(() => {});
    await askAhead(step, step.request.brief ? undefined : {});
  }
  const { blocked, held } = await ended;
  // A framework may yet write the value back.
  if (!held && step.ahead) step.ahead.after = undefined;
  if (blocked) throw secretField();
  if (caret === "keep") {
    step.notes.push("Replaced only the selection.");
    if (!field.drawn) return;
  }
  if (field.drawn) {
    if (TERMINAL.test(field.part.text)) step.reactionMs = REACTION_MS;
    else await checkEditor(step, { frame, node }, earlier, typing, name);
    return;
  }
  if (field.suggests) step.reactionMs = SUGGESTION_MS;
  // A mask or a length limit may have changed the text, and then the report should show it.
  if (held) step.expected.push(keyOf({ ...field.part, frame }));
  else await explainDifference(step, { ...field, frame }, name, typing);
}

/** Most fields are in the top frame and need no decision here, so one trip makes them ready. */
async function tryTyping(
  step: Step,
  { frame, node }: Item,
  { append }: Typing,
): Promise<Result<"tryTyping">> {
  const { visit } = step;
  if (frame.frameId !== 0 || visit.session.lastAction === "selectText") {
    return { field: await visit.call(frame, "field", node) };
  }
  const attempt = step.beginIf(
    () => visit.call(frame, "tryTyping", node, append ? "end" : "all", !visit.options.secrets),
    ({ focus }) => focus !== undefined,
  );
  return input.liftingGuard(step, frame, attempt);
}

/** Typing straight after `select_text` is meant for that phrase, and must spare the rest. */
async function caretFor(
  { visit }: Step,
  { frame, node }: Editor,
  { append }: Typing,
): Promise<Caret> {
  if (append) return "end";
  const isSelected =
    visit.session.lastAction === "selectText" && (await visit.call(frame, "holdsSelection", node));
  return isSelected ? "keep" : "all";
}

async function checkEditor(
  { visit, notes }: Step,
  { frame, node }: Editor,
  earlier: string,
  { text, append }: Typing,
  name: string,
): Promise<void> {
  const { shows, now } = await visit.retry(async () => {
    const shows = await visit.call(frame, "editorShows", node, text);
    const now = await visit.call(frame, "drawnText", node);
    if (shows || now !== earlier) return { shows, now };
    throw new NotYet("COMMAND_FAILED", `${name} did not take the text, and is as it was.`);
  });
  if (!shows) notes.push("The editor does not show exactly that text.");
  // An empty editor may draw a line number.
  else if (!append && /\D/.test(earlier) && now === earlier + text.replace(/\s/g, "")) {
    notes.push("The editor kept its earlier text.");
  }
}

async function refuseIfLocked(step: Step, { frame, part }: Focused, name: string): Promise<void> {
  if (!(await step.visit.call(frame, "isLocked", part.node).catch(() => false))) return;
  throw new Fault(
    "COMMAND_FAILED",
    `The page disabled ${name} before it had the text, as a popup may. Deal with that, then type again.`,
  );
}

/** Lost characters fail the step, so that what is left of the text is never submitted. */
async function explainDifference(
  step: Step,
  field: Focused,
  name: string,
  { text, append, keys }: Typing,
): Promise<void> {
  const { frame, part, kind } = field;
  const byKey = keys || kind === "cell";
  const loss =
    kind !== "picker" &&
    (await step.visit.call(frame, "loss", part.node, text, byKey).catch(() => null));
  // Keys that go on into the next field are no loss, unless this one was shut on them.
  if (loss || (keys && !append && kind === "text")) await refuseIfLocked(step, field, name);
  if (loss) {
    const limit = loss.maxLength >= 0 ? ` It takes at most ${loss.maxLength} characters.` : "";
    throw new Fault(
      "INVALID_ARGUMENT",
      `${name} lost some of the text, and holds ${JSON.stringify(loss.value)}.${limit} ` +
        "Type text that it accepts, or try keys: true.",
    );
  }
  if (!append && kind !== "cell") step.notes.push("The field does not hold exactly that text.");
}

/** An editor that draws its own text also keeps its own selection, which only keys move. */
async function enterInEditor(
  step: Step,
  snapshot: Snapshot,
  { frame, part }: Focused,
  typing: Typing,
  caret: Caret,
): Promise<void> {
  const { text, keys } = typing;
  if (TERMINAL.test(part.text))
    return enter(step, snapshot, frame, { ...typing, append: true }, keys);
  const editor = { frame, node: part.node };
  if (caret !== "keep") await moveCaret(step, editor, caret);
  await (keys || text === ""
    ? enter(step, snapshot, frame, typing, keys)
    : paste(step, editor, text));
}

async function enter(
  step: Step,
  snapshot: Snapshot,
  start: Frame,
  { text, append }: Typing,
  byKey: boolean,
): Promise<void> {
  if (text === "") return append ? undefined : input.sendChord(step, start, plain("Backspace"));
  // Even text that goes in whole ends with a real key, for pages that listen only to keys.
  const tail = byKey ? text : (/[ -~]$/.exec(text)?.[0] ?? "");
  const bulk = text.slice(0, text.length - tail.length);
  if (bulk) await input.insert(step, start, bulk);
  // The page's own guard covers every field of a page that has no frames.
  const { options } = step.visit;
  const isCovered = !options.secrets && snapshot.lines.every(({ child }) => child === undefined);
  for (const { segment } of SEGMENTER.segment(tail)) {
    const frame = isCovered && !byKey ? start : (await authorizeFocus(step, snapshot, text)).frame;
    if (/^[ -~]$/.test(segment)) await input.sendChord(step, frame, plain(segment));
    else await input.insert(step, frame, segment);
  }
}

export async function press(
  step: Step,
  target: Target | null,
  chord: Chord,
  count: number,
): Promise<void> {
  const { visit } = step;
  step.reactionMs = REACTION_MS;
  const snapshot = !target
    ? await step.capturePage()
    : await step.on(target, "any", async (item, snapshot) => {
        await aim(visit, snapshot, item, "field");
        const { part, kind } = await visit.call(item.frame, "field", item.node);
        step.begin();
        await visit.call(item.frame, "focus", kind === "other" ? item.node : part.node, "keep");
        return snapshot;
      });
  for (let pressed = 0; pressed < count; pressed++) {
    const harmless = HARMLESS.test(chord.key);
    const { frame } = await (harmless
      ? visit.focus(snapshot.frames)
      : authorizeFocus(step, snapshot, ""));
    step.frame = frame;
    const send = (): Promise<void> => input.sendChord(step, frame, chord);
    await (harmless ? send() : guarded(step, frame, send));
  }
}
