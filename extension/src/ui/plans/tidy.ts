import { hub, run } from "../worker";

/** Makes the person's own plan, in place of any that they left. It changes nothing. */
export async function tidy(browser: string): Promise<void> {
  const { plans } = await hub("showApprovals", {});
  const args = { by: "topic", destination: "in-place", browser };
  await run("plan_organization", args, "Making a plan");
  for (const { id, own, browserId } of plans) {
    if (own && browserId === browser) await hub("decide", { id, approve: false });
  }
}
