/** Plans, and the requests of agents that wait for approval. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PendingApprovals, PlanCard, RequestCard } from "../../generated/protocol";
import { useNow, useOnce } from "../hooks";
import { Action, Tag, When } from "../parts";
import { Tabs } from "../tabs";
import { count } from "../wording";
import { hub } from "../worker";
import { Drawing } from "./drawing";
import { useEdits } from "./edits";

/** A `compact` plan leaves out the tabs as they are now, which the person sees beside it. */
export function Waiting(props: { approvals: PendingApprovals; compact: boolean }): VNode {
  const { requests, plans } = props.approvals;
  const rank = ({ own, awaited }: PlanCard): number => Number(own) * 2 + Number(awaited);
  return (
    <>
      {requests.map((request) => (
        <Request key={request.id} request={request} />
      ))}
      {plans
        .toSorted((a, b) => rank(b) - rank(a))
        .map((plan, index) => (
          <Plan key={plan.firstId} plan={plan} first={index === 0} compact={props.compact} />
        ))}
    </>
  );
}

function Decision(props: { id: string; yes: string; no: string; held?: boolean }): VNode {
  const { id, yes, no, held } = props;
  return (
    <div class="actions">
      <Action work={() => hub("decide", { id, approve: false })}>{no}</Action>
      <Action
        kind="primary"
        held={held}
        work={() => hub("decide", { id, approve: true }, "Changing tabs")}
      >
        {yes}
      </Action>
    </div>
  );
}

/** An agent's call may end long before what it asked for expires. */
function Deadlines({ card }: { card: PlanCard | RequestCard }): VNode {
  const now = useNow(1000);
  const left = (at: string): number => Math.ceil((Date.parse(at) - now) / 1000);
  const span = (seconds: number): string =>
    seconds < 90 ? `${Math.max(seconds, 1)} s` : `${Math.floor(seconds / 60)} min`;
  const agent =
    card.agentLeavesAt === null
      ? ""
      : left(card.agentLeavesAt) > 0
        ? `The agent waits ${span(left(card.agentLeavesAt))} more. `
        : "The agent has stopped waiting, but this still runs if you say yes. ";
  return (
    <>
      {agent}Expires in {span(left(card.expiresAt))}.
    </>
  );
}

function Request({ request }: { request: RequestCard }): VNode {
  const { id, client, browser, command, undoes, closing } = request;
  const tabs = count(closing.total, "tab");
  const verbs: Record<string, string> = { stash_save: "Stash and close", project_park: "Park" };
  const wish =
    undoes === null
      ? `${verbs[command] ?? "Close"} ${tabs}`
      : `Undo “${undoes}”${closing.total > 0 ? `, which closes ${tabs}` : ""}`;
  return (
    <article class="card awaited">
      <header>
        <div>
          <h2>
            {wish} <Tag tone="warn">Waiting for you</Tag>
          </h2>
          <p class="muted">
            Asked by <bdi>{client}</bdi> in <bdi>{browser}</bdi>. <Deadlines card={request} />
          </p>
        </div>
        <Decision id={id} yes="Approve" no="Decline" />
      </header>
      <Tabs tabs={closing} />
    </article>
  );
}

function Plan(props: { plan: PlanCard; first: boolean; compact: boolean }): VNode {
  const { plan, first, compact } = props;
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? first;
  const [edit, isEditing] = useEdits(plan.firstId);
  const drawn = useOnce(
    async () => ({ plan, drawing: open ? await hub("showPlan", { id: plan.id }) : undefined }),
    [plan.id, open],
  );
  // What runs must be what is on the screen.
  const isBehind = isEditing || drawn.data?.plan.id !== plan.id;
  return (
    <article class={plan.awaited ? "card plan awaited" : "card plan"} aria-busy={isBehind}>
      <header>
        <div>
          <h2>
            Organize {count(plan.tabCount, "tab")}{" "}
            {plan.awaited && <Tag tone="warn">Waiting for you</Tag>}
          </h2>
          <p>
            {count(plan.moveCount, "tab")} to move, {count(plan.duplicateCount, "copy", "copies")}
            {plan.closingCount > 0 && ` and ${count(plan.closingCount, "other tab")}`} to close
          </p>
          <p class="muted">
            Planned by <bdi>{plan.client}</bdi> for <bdi>{plan.browser}</bdi>.{" "}
            <Deadlines card={plan} />
          </p>
        </div>
        <Decision
          id={plan.id}
          yes="Apply"
          no={plan.awaited ? "Decline" : "Discard"}
          held={isBehind}
        />
      </header>
      <button type="button" class="fold" aria-expanded={open} onClick={() => choose(!open)}>
        Preview and edit
      </button>
      {open && (
        <When loaded={drawn}>
          {({ plan, drawing }) =>
            drawing && <Drawing plan={plan} drawing={drawing} edit={edit} compact={compact} />
          }
        </When>
      )}
    </article>
  );
}
