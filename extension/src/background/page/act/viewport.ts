/** Gives a tab another size or color scheme. */

import type { Device } from "../../../generated/protocol";
import type { Step } from "./step";

export async function emulate(step: Step, device: Device): Promise<void> {
  const { visit } = step;
  const { top } = await step.capturePage();
  if (!step.request.dryRun) await visit.requireDebugger("Setting the viewport");
  step.begin();
  await visit.wait(visit.session.debugger.emulate(device));
  if (top.url === "about:blank") return;
  await visit.call(top, "nextFrame");
  const { width, height } = await visit.call(top, "documentState");
  step.notes.push(`The viewport is ${width}x${height}.`);
}
