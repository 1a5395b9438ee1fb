/** Lists and calls the tools that a page offers through WebMCP. */

import { Fault } from "../../../errors/fault";
import type { ListPageTools, Log } from "../../../generated/protocol";
import { clip, squash } from "../../../text/strings";
import { BudgetedText } from "../outline/render";
import { latest } from "../read/logs";
import { learnSecrets } from "../tab/capture";
import { Gone } from "../tab/script";
import { NotYet, type Visit } from "../tab/visit";
import type { Step } from "./step";

const RESULT_TOKENS = 2_000;

export async function listPageTools(visit: Visit, { filter }: ListPageTools): Promise<Log> {
  await learnSecrets(visit);
  const [top] = await visit.frames();
  const tools = top.url === "about:blank" ? [] : await visit.call(top, "listTools");
  const lines = tools.map(({ name, about, schema }) =>
    visit.session.secrets.redactUrls(squash(`${name}: ${about} ${schema}`)),
  );
  return latest(lines, filter);
}

export async function callTool(step: Step, name: string, input: string): Promise<void> {
  const { visit } = step;
  const top = await visit.retry(async () => {
    const { top } = await step.capturePage();
    const names = (await visit.call(top, "listTools")).map((tool) => tool.name);
    if (names.includes(name)) return top;
    const offered =
      names.length > 0 ? `It has: ${clip(names.join(", "), 500)}.` : "It offers none.";
    const message = `The page has no tool ${JSON.stringify(clip(name, 80))}. ${offered}`;
    throw names.length > 0 ? new NotYet("NOT_FOUND", message) : new Fault("NOT_FOUND", message);
  });
  step.begin();
  const answer = await visit.call(top, "callTool", name, input).catch((error: unknown) => {
    // A tool may do its work by leaving the page.
    if (!(error instanceof Gone)) throw error;
  });
  if (!answer) return;
  await learnSecrets(visit).catch(() => {});
  const text = visit.session.secrets.redactUrls(answer.text);
  if (answer.failed) {
    throw new Fault("COMMAND_FAILED", `The tool failed with ${JSON.stringify(clip(text, 600))}.`);
  }
  const output = new BudgetedText(RESULT_TOKENS, undefined);
  const left = output.text(text) ? 0 : text.length - output.start(text);
  if (left > 0) step.notes.push(`The last ${left} characters of the result are left out.`);
  step.result = output.toString();
}
