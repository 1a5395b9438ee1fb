/** Joins the browser's groups with the hub's projects, as commands do: by name. */

import type { Color, ProjectCard } from "../../generated/protocol";
import type { OpenTab, OpenTabs } from "../browser";

/** A project, a group, or both. */
export interface Entry {
  key: string;
  /** Empty for a group that has none. */
  name: string;
  color: Color;
  collapsed: boolean;
  tabs: OpenTab[];
  project?: ProjectCard;
}

/** In the order of the tab strips, and then the projects that have no open tab. */
export function entriesOf({ tabs, groups }: OpenTabs, projects: ProjectCard[]): Entry[] {
  const keyOf = (name: string): string => `name ${name.trim().toLowerCase()}`;
  const byId = new Map(groups.map((group) => [group.id, group]));
  const entries = new Map<string, Entry>();
  for (const tab of tabs) {
    const group = byId.get(tab.groupId);
    if (!group) continue;
    const { id, color, collapsed } = group;
    const name = group.title?.trim() ?? "";
    const key = name ? keyOf(name) : `group ${id}`;
    const entry = entries.get(key) ?? { key, name, color: color as Color, collapsed, tabs: [] };
    entry.tabs.push(tab);
    entries.set(key, entry);
  }
  for (const project of projects) {
    const [key, name, color] = [keyOf(project.name), project.name, project.color ?? "grey"];
    const entry = entries.get(key) ?? { key, name, color, collapsed: true, tabs: [] };
    entries.set(key, { ...entry, project });
  }
  return [...entries.values()];
}
