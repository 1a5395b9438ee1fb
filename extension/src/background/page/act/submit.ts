/** Fails a step of a flow whose form was refused, since nobody is there to read the complaint. */

import { Fault } from "../../../errors/fault";
import { renderItem } from "../outline/render";
import type { Frame } from "../outline/snapshot";
import type { Step } from "./step";

/** Called before input that may submit a form. */
export async function watchSubmit(step: Step, frame: Frame): Promise<void> {
  if (!step.request.inFlow) return;
  const { visit } = step;
  const { network } = visit.session;
  const { count } = network;
  await visit.call(frame, "watchSubmit");
  step.checks.push(async () => {
    const madeRequest =
      step.usedPageEvents ||
      network.requests.some(
        ({ order, kind }) => order > count && /^(xhr|fetch|document)$/.test(kind),
      );
    const field = await visit.call(frame, "refusedField", madeRequest);
    if (!field) return;
    const line = renderItem({ ...field, frame });
    throw new Fault("COMMAND_FAILED", `The form was not sent, because of ${line}`);
  });
}
