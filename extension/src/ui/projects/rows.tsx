/** Open tabs as rows that lead to them. */

import type { ComponentChildren, VNode } from "preact";
import { goTo, type OpenTab } from "../browser";
import { act } from "../hooks";
import { moveByArrows, useShown } from "../parts";
import { Icon } from "../tabs";

export function TabRows(props: {
  tabs: OpenTab[];
  action?: (tab: OpenTab) => ComponentChildren;
}): VNode {
  const [shown, more] = useShown(props.tabs);
  return (
    <ul class="open-tabs" onKeyDown={moveByArrows}>
      {shown.map((tab, index) => (
        <li key={tab.id}>
          <button
            type="button"
            class={tab.active ? "row active" : "row"}
            title={`${tab.title}\n${tab.url.slice(0, 300)}`}
            data-row
            tabIndex={index === 0 ? 0 : -1}
            onClick={() => act(() => goTo(tab))}
          >
            <Icon url={tab.url} />
            <bdi class="clip">{tab.title}</bdi>
          </button>
          {props.action?.(tab)}
        </li>
      ))}
      {more}
    </ul>
  );
}
