/** Waits for a condition. Conditions are data, never code. */

import type { Fault } from "../../../errors/fault";
import type { Condition, ElementState, Target } from "../../../generated/protocol";
import { clip, squash } from "../../../text/strings";
import { linesOf } from "../outline/order";
import type { Item, PageLine } from "../outline/snapshot";
import { capture } from "../tab/capture";
import { NotYet } from "../tab/visit";
import { describeTarget } from "../target/describe";
import { locate, matches, refuseBareSelector } from "../target/locate";
import { runAsIfVisible } from "./navigate";
import { DryRunFinished, type Step } from "./step";

/** The network counts as idle after this long without a request. */
const IDLE_MS = 500;
/** A request this old is a stream or a long poll, which would never let the network go idle. */
const LINGERING_MS = 10_000;

export async function wait(step: Step, until: Condition): Promise<void> {
  const { visit } = step;
  if (step.request.dryRun) throw new DryRunFinished();
  const { latest, driven, debugger: link } = visit.session;
  if (driven && !link.attached) {
    const tab = await visit.tab();
    if (!tab.active && !tab.frozen) await runAsIfVisible(visit, tab);
  }
  link.keepPainting();
  const unmet = (what: string): NotYet =>
    new NotYet(
      "TIMEOUT",
      `After ${visit.options.timeoutMs} ms, ${what}. Wait again with a longer timeoutMs, or read the page.`,
    );
  if (until.kind === "networkIdle") await networkIdle(step, unmet("requests are still running"));
  else {
    await visit.retry(async () => {
      const problem = await problemWith(step, until);
      if (problem) throw unmet(problem);
    });
  }
  step.before = latest;
}

async function problemWith(
  step: Step,
  until: Exclude<Condition, { kind: "networkIdle" }>,
): Promise<string | undefined> {
  const { visit } = step;
  switch (until.kind) {
    case "text": {
      const found = textIn(await linesIn(step, until.target)).includes(
        squash(until.text).toLowerCase(),
      );
      if (found === until.present) return undefined;
      return `${JSON.stringify(clip(until.text, 80))} is ${found ? "still" : "not"} on the page`;
    }
    case "element":
      return (await isIn(step, until.target, until.state))
        ? undefined
        : `${describeTarget(until.target)} is not ${until.state}`;
    case "url": {
      const { url = "" } = await visit.tab();
      if (resembles(url, until.pattern) && !visit.session.navigation.pending.has(0))
        return undefined;
      return `the URL is ${(await visit.page()).url}`;
    }
    case "load":
      return (await visit.tab()).status === "complete" ? undefined : "the page is still loading";
  }
}

async function linesIn(step: Step, target: Target | null): Promise<PageLine[]> {
  const snapshot = await step.capturePage();
  if (!target) return snapshot.lines;
  const within = await locate(step.visit, snapshot, target, "region");
  if (snapshot.lineOf(within)?.heading) return linesOf(snapshot, within);
  return linesOf(await capture(step.visit, { within }), undefined);
}

function textIn(lines: PageLine[]): string {
  const said = ({ role, text, value = "" }: Item): string =>
    role && role !== "link" ? ` ${text} ${value} ` : text;
  return squash(lines.map((line) => line.parts.map(said).join("")).join(" ")).toLowerCase();
}

async function isIn(step: Step, target: Target, state: ElementState): Promise<boolean> {
  const snapshot = await step.capturePage();
  if (state === "visible" || state === "hidden") {
    const { shown } = await matches(step.visit, snapshot, target, "any");
    if (shown.length === 0) await refuseBareSelector(step.visit, snapshot, target);
    return shown.length > 0 === (state === "visible");
  }
  const isToggle = state === "checked" || state === "unchecked";
  const item = await locate(step.visit, snapshot, target, isToggle ? "toggle" : "any");
  if (isToggle) return (item.checked === true) === (state === "checked");
  return /\bdisabled\b/.test(item.state ?? "") === (state === "disabled");
}

function resembles(url: string, pattern: string): boolean {
  let from = 0;
  return pattern.split("*").every((piece) => {
    const at = url.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

async function networkIdle(step: Step, busy: Fault): Promise<void> {
  const { visit } = step;
  await visit.tab();
  await visit.requireDebugger("Watching the network");
  const { network, navigation } = visit.session;
  const idle = (): boolean =>
    !navigation.pending.has(0) &&
    network.requests.every(
      ({ endedAt, startedAt }) => endedAt || Date.now() - startedAt > LINGERING_MS,
    );
  while (visit.left > 0 && (await visit.until(idle, visit.left))) {
    const { count } = network;
    if (!(await visit.until(() => network.count !== count, IDLE_MS))) return;
  }
  throw busy;
}
