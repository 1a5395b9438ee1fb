/** Tidy, and what waits for the person. */

import type { VNode } from "preact";
import type { PendingApprovals } from "../../generated/protocol";
import type { Status } from "../../messages/types";
import type { OpenTabs } from "../browser";
import type { Loaded } from "../hooks";
import { Action, Empty, When } from "../parts";
import { Waiting } from "../plans";
import { tidy } from "../plans/tidy";
import { useAdvice } from "../use-tabs";
import { ADD_AN_AGENT, stateOf, tally } from "../wording";

export function Plans(props: {
  approvals: Loaded<PendingApprovals>;
  state: Status;
  open: OpenTabs;
}): VNode {
  const { state, open } = props;
  const canRun = stateOf(state) === "connected";
  const advice = useAdvice(open, false, canRun);
  return (
    <>
      <div class="card summary">
        <p>{tally(open.tabs, advice?.copyCount)}</p>
        <Action kind="primary" held={!canRun} work={() => tidy(state.id)}>
          Tidy
        </Action>
      </div>
      <When loaded={props.approvals}>
        {(approvals) => (
          <>
            <Waiting approvals={approvals} compact={false} />
            {approvals.requests.length + approvals.plans.length === 0 && (
              <Empty title="Nothing is waiting for you">
                Tidy makes a plan that you can change before it runs. An agent's plan appears here
                too.
              </Empty>
            )}
            <p class="muted">
              {whoWaits(approvals)} <a href="#access">Change this</a>
            </p>
          </>
        )}
      </When>
      {state.overview?.hasMetAgent === false && <p class="muted">{ADD_AN_AGENT}</p>}
    </>
  );
}

function whoWaits({ approval, approvalFor, brokenSettings }: PendingApprovals): string {
  if (brokenSettings) return "No agent may do anything.";
  if (approval) return "Agents wait for your approval before they apply a plan or close a tab.";
  return approvalFor.length > 0
    ? `Only these agents wait for your approval: ${approvalFor.join(", ")}.`
    : "Agents may apply plans and close tabs without waiting for you.";
}
