/** The tabs in no group, with the group that each would fit. */

import type { VNode } from "preact";
import type { Suggestion } from "../../generated/protocol";
import type { OpenTab, OpenTabs } from "../browser";
import { Action, Fold } from "../parts";
import { TabRows } from "../projects/rows";
import { perform } from "../worker";

/** As many as `do` takes. */
const MAX_STEPS = 100;

type Fit = Suggestion & { from: number };

/** One call, so that one undo takes it back. */
function accept(fits: Fit[]): Promise<string> {
  const moves = Map.groupBy(fits, ({ window, group }) => `${window} ${group.title}`);
  const steps = [...moves.values()].slice(0, MAX_STEPS).map((same) => {
    const [{ window, group }] = same as [Fit];
    return {
      do: "update_tabs",
      tabIds: same.map(({ id }) => id),
      group: group.title,
      color: group.color,
      windowId: same.some(({ from }) => from !== window) ? (window ?? undefined) : undefined,
    };
  });
  return perform("Filing", "do", { steps });
}

export function Loose(props: { open: OpenTabs; suggestions: Suggestion[] }): VNode {
  const ungrouped = props.open.tabs.filter(({ groupId }) => groupId < 0);
  const pinned = ungrouped.filter((tab) => tab.pinned);
  const loose = ungrouped.filter((tab) => !tab.pinned);
  const suggested = new Map(props.suggestions.map((suggestion) => [suggestion.tab, suggestion]));
  const fitOf = ({ id, windowId }: OpenTab): Fit | undefined => {
    const suggestion = suggested.get(id);
    return suggestion && { ...suggestion, from: windowId };
  };
  const fits = loose.flatMap((tab) => fitOf(tab) ?? []);
  const offer = (tab: OpenTab): VNode | undefined => {
    const fit = fitOf(tab);
    return (
      fit && (
        <Action label={`File under ${fit.group.title}: ${tab.title}`} work={() => accept([fit])}>
          <bdi class={`dotted clip ${fit.group.color}`}>{fit.group.title}</bdi>
        </Action>
      )
    );
  };
  return (
    <section class="loose">
      <div class="summary">
        <h2>
          Loose tabs <small>{loose.length.toLocaleString("en")}</small>
        </h2>
        {fits.length > 1 && (
          <Action work={() => accept(fits)}>File all {fits.length.toLocaleString("en")}</Action>
        )}
      </div>
      {loose.length === 0 ? (
        <p class="muted">None. A new tab shows here, with the group that it would fit.</p>
      ) : (
        <TabRows
          tabs={loose.toSorted((a, b) => Number(suggested.has(b.id)) - Number(suggested.has(a.id)))}
          action={offer}
        />
      )}
      {pinned.length > 0 && (
        <Fold summary={`Pinned ${pinned.length}`}>
          <TabRows tabs={pinned} />
        </Fold>
      )}
    </section>
  );
}
