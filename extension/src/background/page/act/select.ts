/** Chooses options, in a native list or in one that a page built with ARIA roles. */

import { Fault } from "../../../errors/fault";
import type { Target } from "../../../generated/protocol";
import { clip } from "../../../text/strings";
import { isField } from "../mend/score";
import { matchName } from "../outline/match";
import { type Item, keyOf, type Snapshot } from "../outline/snapshot";
import { capture } from "../tab/capture";
import { NotYet } from "../tab/visit";
import { describeItems, describeTarget } from "../target/describe";
import { isCompound, isPartOf, withPiece, wordsOf } from "../target/parts";
import { aim } from "./aim";
import * as input from "./input";
import { typeInto } from "./keyboard";
import type { Step } from "./step";

const OPTION = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
const OPTIONS_NAMED = 30;
/** A field whose list has not opened this long after typing opens it on a click. */
const OPENING_MS = 700;

export async function select(step: Step, target: Target, options: string[]): Promise<void> {
  const { visit } = step;
  const native = await step.on(target, "list", async (item, snapshot) => {
    const { kind, part, secret } = await visit.call(item.frame, "field", item.node);
    if (secret && !visit.options.secrets) {
      throw new Fault(
        "SECRET_FIELD",
        "That list takes a payment detail. Ask the person to fill it in.",
      );
    }
    step.secret ||= secret;
    if (kind !== "list") return false;
    await aim(visit, snapshot, item, "field");
    step.begin();
    const choice = await visit.call(item.frame, "choose", part.node, options);
    if (choice) {
      const names = choice.options
        .slice(0, OPTIONS_NAMED)
        .map(({ label, mark }) => JSON.stringify(clip(label, 60)) + mark);
      const more =
        choice.options.length > names.length ? ", and more that a read with this target lists" : "";
      const message = `${describeTarget(target)} ${choice.problem}. Its options: ${names.join(", ")}${more}.`;
      // One list is often filled in answer to another.
      throw choice.missing
        ? new NotYet("NOT_FOUND", message, "listsOptions")
        : new Fault("INVALID_ARGUMENT", message, "listsOptions");
    }
    step.expected.push(keyOf({ ...part, frame: item.frame }));
    step.checks.push(async () => {
      const shown = step.inert ? null : await visit.call(item.frame, "revertedChoice", part.node);
      if (shown === null) return;
      const outcome = `did not keep the choice, and shows ${JSON.stringify(shown)}`;
      throw new Fault(
        "COMMAND_FAILED",
        `${describeTarget(target)} ${outcome}. Read the page for why.`,
      );
    });
    return true;
  });
  if (native) return;
  for (const [done, option] of options.entries()) {
    await selectByClicks(step, target, option, options.length > 1).catch((error: unknown) => {
      if (done === 0 || !(error instanceof Fault)) throw error;
      const chosen = clip(JSON.stringify(options.slice(0, done)).slice(1, -1), 500);
      throw new Fault(error.code, `Chose ${chosen}, and no more. ${error.message}`, error.cause);
    });
  }
}

async function selectByClicks(
  step: Step,
  target: Target,
  option: string,
  several: boolean,
): Promise<void> {
  const { visit } = step;
  let clickAt = Number.POSITIVE_INFINITY;
  const { list, closed, wasOpen } = await step.on(target, "list", async (list, snapshot) => {
    const own = optionsIn(await capture(visit, { within: list })).some((item) => item.inside);
    if (own || list.state?.includes("expanded"))
      return { list, closed: new Set<string>(), wasOpen: true };
    // A click on it would leave the page.
    if (list.role === "link" && !list.state && isPartOf(wordsOf(target) ?? "", list)) {
      const link = describeItems(visit, snapshot, [list]);
      throw new NotYet("NOT_FOUND", `No list is ${describeTarget(target)}. Similar:${link}`);
    }
    if (await filter(step, snapshot, list, option)) {
      clickAt = Date.now() + Math.min(OPENING_MS, visit.left / 2);
    } else {
      await input.clickItem(step, snapshot, list, input.PLAIN);
    }
    return { list, closed: new Set(optionsIn(snapshot).map(keyOf)), wasOpen: false };
  });
  step.expected.length = 0;
  step.reactionMs = 0;

  // A list that stayed open after an earlier choice may still be filtered by what was typed for it.
  let mayBeFiltered = wasOpen;
  await visit.retry(async () => {
    const alive = await visit.call(list.frame, "partAt", list.node);
    const page = await capture(visit, { within: alive ? list : undefined, watch: true });
    const all = optionsIn(page);
    // Options may be drawn anywhere in the page, but then they appear only when the list opens.
    const own = all.filter((item) => item.inside);
    const offered = own.length > 0 ? own : all.filter((item) => !closed.has(keyOf(item)));
    // If it was open already, nothing tells its options from another list's but the popup it names.
    const isKnown = own.length > 0 || (offered.length > 0 && !wasOpen);
    const popup = isKnown ? undefined : await choicesOf(step, list);
    const { pool, snapshot } = popup?.pool.length ? popup : { pool: offered, snapshot: page };
    if (
      pool.length === 0 &&
      alive &&
      Date.now() >= clickAt &&
      !alive.part.state?.includes("expanded")
    ) {
      clickAt = Number.POSITIVE_INFINITY;
      await input.clickItem(step, page, list, input.PLAIN);
    }
    const named = matchName(snapshot, pool, option);
    const titled = named.length > 1 ? await withPiece(visit, named, option) : [];
    const [only, ...others] = titled.length > 0 ? titled : named;
    const wanted = JSON.stringify(clip(option, 80));
    if (!only) {
      if (mayBeFiltered && alive) await filter(step, page, list, option);
      mayBeFiltered = false;
      const choices =
        pool.length > 0
          ? `Its options:${describeItems(visit, snapshot, pool)}`
          : "It shows none. For a checkbox or a radio button, use check.";
      const cause = pool.length > 0 ? "listsOptions" : undefined;
      throw new NotYet(
        "NOT_FOUND",
        `${describeTarget(target)} has no option ${wanted}. ${choices}`,
        cause,
      );
    }
    if (others.length > 0) {
      const list = describeItems(visit, snapshot, [only, ...others]);
      throw new Fault("AMBIGUOUS", `Several options match ${wanted}. Click one:${list}`);
    }
    // In a list of many choices, another click would take this one back.
    if (several && only.state?.includes("selected")) return;
    if (await visit.call(only.frame, "isChosenAmongMany", only.node)) {
      step.notes.push(`${wanted} was already chosen.`);
      return;
    }
    await step.admit(snapshot, only, option);
    const words = only.role && !isCompound(only) ? undefined : option;
    await input.click(step, await aim(visit, snapshot, only, "click", words), input.PLAIN);
    if (only.frame.documentId !== list.frame.documentId) return;
    step.checks.push(() =>
      visit.retry(async () => {
        if (!(await visit.call(only.frame, "isStillUnchosen", only.node, list.node, option)))
          return;
        const outcome = `did not take ${wanted}. Read the page for why.`;
        throw new NotYet("COMMAND_FAILED", `${describeTarget(target)} ${outcome}`);
      }),
    );
  });
}

/** Types the option's name, if the list has a field for that. */
async function filter(step: Step, snapshot: Snapshot, list: Item, text: string): Promise<boolean> {
  const { kind, readOnly } = await step.visit.call(list.frame, "field", list.node);
  if (kind !== "text" || readOnly) return false;
  await typeInto(step, snapshot, list, { text, append: false, keys: false });
  return true;
}

/** What the popup of a list offers: options, or else links or plain text. */
async function choicesOf(
  { visit }: Step,
  list: Item,
): Promise<{ pool: Item[]; snapshot: Snapshot } | undefined> {
  const popup = await visit.call(list.frame, "popupOf", list.node);
  const node = popup ?? (list.role === "listbox" ? list.node : null);
  if (node === null) return undefined;
  const snapshot = await capture(visit, { within: { ...list, node } });
  const inside = snapshot.items.filter((item) => item.inside && item.text.trim());
  const options = inside.filter((item) => OPTION.test(item.role ?? ""));
  const controls = inside.filter((item) => item.control && !isField(item.role));
  // Bare text may be a notice, such as "No results for …", so it counts only in a list.
  const texts = inside.filter((item) => !item.role && item.listed);
  return { pool: [options, controls].find((items) => items.length > 0) ?? texts, snapshot };
}

function optionsIn(snapshot: Snapshot): Item[] {
  return snapshot.items.filter((item) => OPTION.test(item.role ?? ""));
}
