/** Tabs, drawn as strips and as lists. */

import type { ComponentChildren, VNode } from "preact";
import type { TabChip, TabList, TabRun } from "../generated/protocol";
import { hasWords } from "./parts";

export function siteOf(url: string): string {
  return URL.parse(url)?.hostname.replace(/^www\./, "") || url;
}

/** From the browser's own cache, so that no site is contacted. */
export function Icon({ url }: { url: string }): VNode {
  const source = `/_favicon/?size=32&pageUrl=${encodeURIComponent(url.slice(0, 300))}`;
  return <img class="icon" loading="lazy" draggable={false} alt="" src={source} />;
}

export function More({ tabs }: { tabs: TabList }): VNode | null {
  const more = tabs.total - tabs.shown.length;
  return more > 0 ? <li class="more">and {more.toLocaleString("en")} more</li> : null;
}

export interface Look {
  /** Without titles, a strip of hundreds fits on a screen. */
  titles: boolean;
  /** Tabs with these words stand out. */
  query: string;
}

export function isFound(tab: TabChip, query: string): boolean {
  return query.trim() !== "" && hasWords(query, tab.title, tab.url);
}

/** The attributes and the content of a tab in a strip. */
export function chip(
  tab: TabChip,
  look: Look,
): { class: string; title: string; children: ComponentChildren } {
  const found = isFound(tab, look.query);
  const titled = found || (look.titles && !tab.pinned);
  const marks = { chip: true, titled, found, pinned: tab.pinned, closing: tab.closing };
  const classes = Object.entries(marks).flatMap(([name, on]) => (on ? name : []));
  const note = tab.closing ? " (closes)" : tab.pinned ? " (pinned)" : "";
  return {
    class: classes.join(" "),
    title: `${tab.title}${note}\n${tab.url}`,
    children: (
      <>
        <Icon url={tab.url} />
        <bdi class={titled ? "clip" : "unseen"}>{tab.title || tab.url}</bdi>
        {note && <span class="unseen">{note}</span>}
      </>
    ),
  };
}

export function Strip({ runs, look }: { runs: TabRun[]; look: Look }): VNode {
  return (
    <div class={look.titles ? "strip titled" : "strip"}>
      {runs.map(({ group, tabs }) => (
        <ul key={tabs.shown[0]?.id} class={group ? `run group ${group.color}` : "run"}>
          {group && (
            <li class="heading">
              <span class="name">
                <bdi>{group.title || "Group"}</bdi> <span>{tabs.total}</span>
              </span>
            </li>
          )}
          {tabs.shown.map((tab) => (
            <li key={tab.id} {...chip(tab, look)} />
          ))}
          <More tabs={tabs} />
        </ul>
      ))}
    </div>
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
