/** Projects and groups with their tabs, each parked or resumed with one click. */

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ProjectCard } from "../../generated/protocol";
import type { OpenTabs } from "../browser";
import { useLive } from "../hooks";
import { Action, Fold, useShown, When } from "../parts";
import { Tabs } from "../tabs";
import { hub, perform } from "../worker";
import { type Entry, entriesOf } from "./entries";
import { TabRows } from "./rows";
import { Rules } from "./rules";

/** With more open tabs, every group starts folded. */
const MAX_UNFOLDED = 60;
const MAX_PARKED_ROWS = 100;

interface Props {
  open: OpenTabs;
  projects: ProjectCard[];
  /** This browser, unless commands cannot run in it now. */
  browser: string | undefined;
}

export function Projects({ open, projects, browser }: Props): VNode {
  const [entries, more] = useShown(useMemo(() => entriesOf(open, projects), [open, projects]));
  if (entries.length === 0) {
    return <p class="muted">No groups yet. Tidy makes some, and shows them to you first.</p>;
  }
  const isSmall = open.tabs.length <= MAX_UNFOLDED;
  return (
    <ul class="projects">
      {entries.map((entry) => (
        <Project
          key={entry.key}
          entry={entry}
          unfolded={isSmall && !entry.collapsed}
          browser={browser}
        />
      ))}
      {more}
    </ul>
  );
}

function Project(props: { entry: Entry; unfolded: boolean; browser: string | undefined }): VNode {
  const { entry, browser } = props;
  const { name, color, tabs, project } = entry;
  const [chosen, choose] = useState<boolean>();
  const unfolded = chosen ?? props.unfolded;
  const parked = project?.parkedCount ?? 0;
  const counts = [
    (tabs.length > 0 || parked === 0) && `${tabs.length}`,
    parked > 0 && `${parked} parked`,
  ];
  const command = (label: string, command: string) => (): Promise<string> =>
    perform(`${label} ${name}`, command, { name, browser });
  return (
    <li class={`project ${color}`}>
      <header>
        <button
          type="button"
          class="fold"
          aria-expanded={unfolded}
          onClick={() => choose(!unfolded)}
        >
          <bdi class="name clip">{name || "Unnamed group"}</bdi>{" "}
          <span>{counts.filter(Boolean).join(" + ")}</span>
        </button>
        {browser && name && parked > 0 && (
          <Action label={`Resume ${name}`} work={command("Resuming", "project_resume")}>
            Resume
          </Action>
        )}
        {browser && name && tabs.length > 0 && (
          <Action label={`Park ${name}`} work={command("Parking", "project_park")}>
            Park
          </Action>
        )}
      </header>
      {project?.note && <p class={unfolded ? "note" : "note clip"}>{project.note}</p>}
      {unfolded && (
        <>
          {tabs.length > 0 && <TabRows tabs={tabs} />}
          {parked > 0 && <Parked name={name} />}
          {browser && name && (
            <Fold summary="Note and rules" label={`Note and rules of ${name}`}>
              <Rules name={name} project={project} browser={browser} />
            </Fold>
          )}
        </>
      )}
    </li>
  );
}

function Parked({ name }: { name: string }): VNode {
  const tabs = useLive(() => hub("showStash", { name, query: "", limit: MAX_PARKED_ROWS }), [name]);
  return <When loaded={tabs}>{(tabs) => <Tabs tabs={tabs} />}</When>;
}
