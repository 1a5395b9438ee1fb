/** Tabs, drawn as strips and as lists. Icons are initials, so that no site is contacted. */

import type { ComponentChildren, VNode } from "preact";
import type { TabChip, TabList, TabRun } from "../../generated/protocol";
import { hasWords } from "./parts";

function siteOf(url: string): string {
  return URL.parse(url)?.hostname.replace(/^www\./, "") || url;
}

function Icon({ url }: { url: string }): VNode {
  const site = siteOf(url);
  const hue = [...site].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return <span class="icon" aria-hidden="true" data-initial={site[0]} style={`--hue: ${hue}`} />;
}

function More({ tabs }: { tabs: TabList }): VNode | null {
  const more = tabs.total - tabs.shown.length;
  return more > 0 ? <li class="more">and {more.toLocaleString("en")} more</li> : null;
}

export interface Look {
  /** Without titles, a strip of hundreds fits on a screen. */
  titles: boolean;
  /** Tabs with these words stand out. */
  query: string;
}

export function Strip({ runs, look }: { runs: TabRun[]; look: Look }): VNode {
  return (
    <div class={look.titles ? "strip titled" : "strip"}>
      {runs.map(({ group, tabs }) => (
        <ul key={tabs.shown[0]?.id} class={group ? `run group ${group.color}` : "run"}>
          {group && (
            <li class="name">
              <bdi>{group.title || "Group"}</bdi> <span>{tabs.total}</span>
            </li>
          )}
          {tabs.shown.map((tab) => (
            <Chip key={tab.id} tab={tab} look={look} />
          ))}
          <More tabs={tabs} />
        </ul>
      ))}
    </div>
  );
}

function Chip({ tab, look }: { tab: TabChip; look: Look }): VNode {
  const found = look.query.trim() !== "" && hasWords(look.query, tab.title, tab.url);
  const titled = found || (look.titles && !tab.pinned);
  const marks = { chip: true, titled, found, pinned: tab.pinned, closing: tab.closing };
  const classes = Object.entries(marks).flatMap(([name, on]) => (on ? name : []));
  const note = tab.closing ? " (closes)" : tab.pinned ? " (pinned)" : "";
  return (
    <li class={classes.join(" ")} title={`${tab.title}${note}\n${tab.url}`}>
      <Icon url={tab.url} />
      <bdi class={titled ? "clip" : "unseen"}>{tab.title || tab.url}</bdi>
      {note && <span class="unseen">{note}</span>}
    </li>
  );
}

export function Tabs(props: {
  tabs: TabList;
  action?: (tab: TabChip) => ComponentChildren;
}): VNode {
  return (
    <ul class="tabs">
      {props.tabs.shown.map((tab) => (
        <li key={tab.id}>
          <Icon url={tab.url} />
          <bdi class="clip" title={tab.title}>
            {tab.title || siteOf(tab.url)}
          </bdi>
          <span class="clip muted" title={tab.url}>
            {tab.url.replace(/^https?:\/\//, "")}
          </span>
          {props.action?.(tab)}
        </li>
      ))}
      <More tabs={props.tabs} />
    </ul>
  );
}
