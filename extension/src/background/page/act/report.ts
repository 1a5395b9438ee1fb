/** Tells the agent what its action did to the page. */

import { Fault } from "../../../errors/fault";
import type { Effects, OpenedTab } from "../../../generated/protocol";
import { clip } from "../../../text/strings";
import { keyOf } from "../../tabs/keys";
import { compare, isUrgent, writeChanges } from "../outline/changes";
import { BudgetedText, renderLine } from "../outline/render";
import { keyOf as keyOfItem, type PageLine, type Snapshot } from "../outline/snapshot";
import { dialogOf, preview } from "../read/outline";
import { capture } from "../tab/capture";
import { SIGN_IN_NEEDED, wasChallenged } from "../tab/challenge";
import type { DeferredReport } from "../tab/session";
import { describeItem } from "../target/describe";
import { mendsOf } from "../target/relocate";
import type { Step } from "./step";

const CHANGE_TOKENS = 600;
const PREVIEW_TOKENS = 450;
const PARTING_TOKENS = 150;
const SELECTION_CHARS = 200;

export async function report(step: Step): Promise<Effects> {
  const { visit } = step;
  const { session } = visit;
  let seen: Pick<Effects, "arrived" | "changes"> = { arrived: null, changes: "" };
  try {
    if (!visit.isBlocked && !step.request.dryRun) {
      const [deferred, last] = [session.deferredReport, step.before ?? session.latest];
      const { arrived, changes } = await observe(step);
      const parting = arrived && deferred && last && partingMessages(step, deferred, last);
      const extra = arrived ? "" : await selection(step);
      seen = { arrived, changes: [parting, changes, extra].filter(Boolean).join("\n") };
    }
  } catch (error) {
    if (!visit.isBlocked) throw error;
  }
  if (session.closed) step.notes.push("The tab closed.");
  if (session.debugger.dialog && step.before) deferReport(step, step.before);
  if (step.usedPageEvents) {
    const why = visit.options.pageEvents
      ? "as the settings ask"
      : `since the debugger is not to be had (${session.debugger.detachReason})`;
    step.notes.push(`Used page events, ${why}; some pages ignore them.`);
  }
  return {
    element: step.element ?? null,
    mends: mendsOf(visit),
    secret: step.secret,
    arrived: seen.arrived,
    changes: session.secrets.redact(seen.changes),
    restyled: step.mutated && step.expected.length === 0 && !seen.arrived && !seen.changes,
    result: step.result ?? null,
    notes: [...step.warnings.values(), ...step.notes],
    opened: await openedTabs(step),
    dialog: dialogOf(visit),
    downloads: await step.downloads.report(),
  };
}

/** Adds this step to the deferred report, starting one if need be. */
function deferReport(step: Step, before: Snapshot): DeferredReport {
  const { session } = step.visit;
  session.deferredReport ??= { since: before, expected: new Set(), told: new Set() };
  for (const key of step.expected) session.deferredReport.expected.add(key);
  return session.deferredReport;
}

async function observe(step: Step): Promise<Pick<Effects, "arrived" | "changes">> {
  const { visit, request } = step;
  const { session } = visit;
  const { error, pending } = session.navigation;
  if (error && (!step.before || session.navigation.starts !== step.began?.starts)) {
    await visit.tab();
    if (wasChallenged(session.tabId)) throw new Fault("COMMAND_FAILED", SIGN_IN_NEEDED);
    throw new Fault(
      "COMMAND_FAILED",
      `The page did not load (${error}). Check the URL, then try again.`,
    );
  }
  if (pending.get(0)?.committed === false && !step.before)
    return { arrived: await visit.page(), changes: "" };

  // A brief step tells only of alerts, and a page that did nothing has raised none.
  const same = request.brief && step.inert && !step.scrolled ? step.before : undefined;
  const after = same ?? step.after ?? (await capture(visit, { watch: true }));
  const before = step.before ?? session.deferredReport?.since;
  const isNew = before?.top.documentId !== after.top.documentId;
  session.latest = after;
  if (!before || isNew || session.deferredReport?.since.top.documentId !== after.top.documentId)
    session.deferredReport = undefined;
  const arrived =
    isNew || before?.top.url !== after.top.url ? await visit.page(visit.framed) : null;
  const mustShowPage = isNew || (session.mustShowPage && request.action.kind === "wait");
  session.mustShowPage = mustShowPage && request.brief;
  if (!before || mustShowPage || step.scrolled) {
    if (isNew && after.status >= 400) step.notes.push(`The server answered ${after.status}.`);
    session.deferredReport = undefined;
    return {
      arrived,
      changes: request.brief ? "" : preview(visit, after, PREVIEW_TOKENS, step.scrolled),
    };
  }

  if (!request.brief) updateElementLine(step, after);
  const { since, expected, told } = deferReport(step, before);
  const changes = compare(request.brief ? before : since, after, expected);
  const words = (line: PageLine): string => renderLine(line, undefined);
  const fresh = changes.fresh.filter(
    (line) => !told.has(words(line)) && (!request.brief || isUrgent(line)),
  );
  const output = new BudgetedText(CHANGE_TOKENS, session.refs.namer(after));
  writeChanges(output, request.brief ? { fresh, gone: [], moved: [] } : { ...changes, fresh });
  if (request.brief) for (const line of fresh) told.add(words(line));
  else session.deferredReport = undefined;
  return { arrived, changes: output.toString() };
}

/** The text that earlier steps brought up, and that went with the page before anyone was told. */
function partingMessages({ visit }: Step, deferred: DeferredReport, last: Snapshot): string {
  const { since, expected, told } = deferred;
  if (since.top.documentId !== last.top.documentId) return "";
  const words = (line: PageLine): string => renderLine(line, undefined);
  const messages = compare(since, last, expected)
    .fresh.filter((line) => !line.row && line.parts.every((item) => !item.control))
    .map(words)
    .filter((message) => !told.has(message));
  if (messages.length === 0) return "";
  const remaining = new Set(visit.session.latest?.lines.map(words));
  const output = new BudgetedText(PARTING_TOKENS, undefined);
  for (const message of messages.filter((message) => !remaining.has(message))) {
    if (output.text(`(before leaving: ${clip(message, 200)})`)) told.add(message);
  }
  return output.toString();
}

/** No read shows what is selected, so an action that can select says it. */
async function selection({ visit, request, frame }: Step): Promise<string> {
  const { action } = request;
  const selects =
    /^(press|drag|selectText)$/.test(action.kind) || (action.kind === "click" && action.count > 1);
  if (!selects || !frame || request.brief) return "";
  const text = await visit.call(frame, "selectedText").catch(() => "");
  const shown = clip(visit.session.secrets.redact(text), SELECTION_CHARS);
  return text.trim() ? `(selected: ${JSON.stringify(shown)})` : "";
}

/** The changes leave out a field that took its value, so the step's own line has to show it. */
function updateElementLine({ visit, element, expected }: Step, after: Snapshot): void {
  const key = expected.at(-1);
  const field = key && after.items.find((item) => item.role && keyOfItem(item) === key);
  if (element && field)
    element.line = visit.session.secrets.redact(describeItem(visit, after, field));
}

async function openedTabs(step: Step): Promise<OpenedTab[]> {
  const { visit } = step;
  const ids = visit.session.navigation.opened.splice(0);
  const tabs = await Promise.all(ids.map((id) => chrome.tabs.get(id).catch(() => undefined)));
  return tabs.flatMap((tab) => {
    if (tab?.id === undefined) return [];
    const url = tab.pendingUrl || tab.url || "about:blank";
    const shown = visit.permits(url) ? clip(visit.session.secrets.redactUrls(url), 300) : null;
    return { tab: keyOf(tab.id), url: shown };
  });
}
