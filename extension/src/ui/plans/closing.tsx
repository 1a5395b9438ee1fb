/** The tabs that a plan would close, each of which the person can spare. */

import type { VNode } from "preact";
import type { CopyCard, PlanDrawing, TabChip } from "../../generated/protocol";
import { Action, useShown } from "../parts";
import { Icon, Tabs } from "../tabs";
import type { Edit } from "./edits";

export function Closing(props: { drawing: PlanDrawing; copyCount: number; edit: Edit }): VNode {
  const { duplicates, closing, kept } = props.drawing;
  const [copies, more] = useShown(duplicates, props.copyCount);
  const keep = (add: TabChip[], drop?: TabChip): Promise<void> => {
    const ids = [...kept, ...add].map(({ id }) => id).filter((id) => id !== drop?.id);
    return props.edit({ keepTabIds: [...new Set(ids)] });
  };
  return (
    <>
      {duplicates.length > 0 && (
        <div class="duplicates">
          <h3>
            Copies to close <small>One of each stays open</small>
          </h3>
          <ul class="copies">
            {copies.map((card) => (
              <Copy key={card.copy.id} card={card} keep={keep} />
            ))}
            {more}
          </ul>
        </div>
      )}
      {closing.total > 0 && (
        <div class="duplicates">
          <h3>
            Other tabs to close <small>No copy of these stays open</small>
          </h3>
          <Tabs
            tabs={closing}
            action={(tab) => (
              <Action label={`Keep ${tab.title}`} work={() => keep([tab])}>
                Keep
              </Action>
            )}
          />
        </div>
      )}
      {kept.length > 0 && (
        <div>
          <h3>
            Kept open <small>Even if they are copies</small>
          </h3>
          <Tabs
            tabs={{ shown: kept, total: kept.length }}
            action={(tab) => (
              <Action label={`Stop keeping ${tab.title}`} work={() => keep([], tab)}>
                Stop keeping
              </Action>
            )}
          />
        </div>
      )}
    </>
  );
}

function Copy(props: {
  card: CopyCard;
  keep: (add: TabChip[], drop?: TabChip) => Promise<void>;
}): VNode {
  const { card, keep } = props;
  const { copy, keeper, reason } = card;
  const bare = (url: string): string => url.replace(/^https?:\/\//, "");
  return (
    <li>
      <Icon url={copy.url} />
      <div>
        <p class="clip" title={copy.url}>
          <bdi>{copy.title || copy.url}</bdi> <span class="muted">{bare(copy.url)}</span>
        </p>
        <p class="clip muted" title={keeper.url}>
          {keeper.url === copy.url ? "The other" : bare(keeper.url)} stays: {reason}
        </p>
      </div>
      <div class="actions">
        <Action label={`Keep both of ${copy.title}`} work={() => keep([copy, keeper])}>
          Keep both
        </Action>
        <Action label={`Keep this one instead: ${copy.title}`} work={() => keep([copy], keeper)}>
          Keep this one instead
        </Action>
      </div>
    </li>
  );
}
