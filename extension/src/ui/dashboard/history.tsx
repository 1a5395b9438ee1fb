/** Past operations, each with its Undo. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Fault } from "../../errors/fault";
import type { OperationCard } from "../../generated/protocol";
import { useLive, useOnce } from "../hooks";
import { Action, Empty, Fold, Tag, Time, When } from "../parts";
import { Tabs } from "../tabs";
import { count } from "../wording";
import { hub, perform } from "../worker";

export function History(): VNode {
  return (
    <When loaded={useLive(() => hub("showHistory", {}))}>
      {(operations) =>
        operations.length === 0 ? (
          <Empty title="No changes yet">
            Whenever tabs are organized, closed, stashed or moved, or a stash is deleted, you can
            undo it here.
          </Empty>
        ) : (
          <ul class="card rows">
            {operations.map((operation) => (
              <Operation key={operation.id} operation={operation} />
            ))}
          </ul>
        )
      }
    </When>
  );
}

function Operation({ operation }: { operation: OperationCard }): VNode {
  const { id, at, headline, client, browser, state, closedCount, undone } = operation;
  return (
    <li>
      <header>
        <div>
          <strong>{headline}</strong> {undone && <Tag>Undone</Tag>}{" "}
          {state !== "done" && <Tag tone="warn">{state}</Tag>}
          <p class="muted">
            By <bdi>{client}</bdi>
            {browser && (
              <>
                {" in "}
                <bdi>{browser}</bdi>
              </>
            )}{" "}
            · <Time at={at} />
          </p>
        </div>
        {!undone && state !== "running" && <Undo operation={operation} />}
      </header>
      {closedCount > 0 && (
        <Fold summary={count(closedCount, "closed tab")}>
          <Closed key={state} operation={id} />
        </Fold>
      )}
    </li>
  );
}

/** If later operations stand in the way, it says so and offers to undo them too. */
function Undo({ operation: { id, headline, takesBack } }: { operation: OperationCard }): VNode {
  const [withLater, setWithLater] = useState(false);
  const verb = takesBack ? "Redo" : "Undo";
  const undo = (): Promise<string> =>
    perform(`${verb}ing`, "undo", { operationId: id, withLater }).catch((error: unknown) => {
      if (Fault.from(error).code !== "TAB_CHANGED") throw error;
      setWithLater(true);
      throw new Error("Later changes stand in the way, so nothing changed. You can undo them too.");
    });
  const text = withLater ? `${verb} with later changes` : verb;
  const label = `${text}: ${headline.replace(/^(Un|Re)did: /, "")}`;
  return (
    <Action key={text} label={label} kind={withLater ? "danger" : undefined} work={undo}>
      {text}
    </Action>
  );
}

function Closed({ operation }: { operation: number }): VNode {
  const closed = useOnce(() => hub("showClosed", { operation }));
  return <When loaded={closed}>{(tabs) => <Tabs tabs={tabs} />}</When>;
}
