/** Moves, pins and groups. The hub decides; these only carry it out. */

import type { TabKey, TabState } from "../../generated/protocol";
import type { Handlers } from "../runtime/calls";
import { edit, editing, editPlaces } from "./edit";
import { idOf } from "./keys";
import { Pace } from "./pace";
import { refuseLandingInShared, refuseShared } from "./shared";
import { split, unsplit } from "./splits";

const UPDATES: Record<TabState, chrome.tabs.UpdateProperties> = {
  pinned: { pinned: true },
  unpinned: { pinned: false },
  muted: { muted: true },
  unmuted: { muted: false },
  active: { active: true },
};

const [moves, groupings, ungroupings] = [new Pace(4), new Pace(50), new Pace(25)];

function idsOf(keys: TabKey[]): [number, ...number[]] {
  return keys.map(idOf) as [number, ...number[]];
}

/** A group's id can change when it moves, so groups are named by a member. */
async function groupOf(member: TabKey): Promise<number> {
  return (await chrome.tabs.get(idOf(member))).groupId;
}

export const moveTabs: Handlers["moveTabs"] = editing(async ({ tabs, window, index }) => {
  await Promise.all([refuseShared(tabs), refuseLandingInShared(tabs, window, index)]);
  await moves.run(tabs, (slice, offset) => {
    const place = { windowId: window, index: index === null ? -1 : index + offset };
    return editPlaces(slice, () => chrome.tabs.move(idsOf(slice), place));
  });
});

export const moveGroup: Handlers["moveGroup"] = editing(async ({ member, window }) => {
  await refuseShared([member]);
  const group = await groupOf(member);
  await edit(() => chrome.tabGroups.move(group, { windowId: window, index: -1 }));
});

export const setTabs: Handlers["setTabs"] = editing(async ({ tabs, state }) => {
  if (state === "pinned") await refuseShared(tabs);
  for (const tab of tabs)
    await editPlaces([tab], () => chrome.tabs.update(idOf(tab), UPDATES[state]));
});

export const groupTabs: Handlers["groupTabs"] = editing(async ({ tabs, join }) => {
  await refuseShared(join === null ? tabs : [join, ...tabs]);
  // With no window named, a new group would move to the focused window.
  const { groupId, windowId } = await chrome.tabs.get(idOf(join ?? tabs[0] ?? -1));
  let joined = join === null ? undefined : groupId;
  await groupings.run(tabs, async (slice) => {
    const place = joined === undefined ? { createProperties: { windowId } } : { groupId: joined };
    joined = await editPlaces(slice, () => chrome.tabs.group({ tabIds: idsOf(slice), ...place }));
  });
});

export const ungroupTabs: Handlers["ungroupTabs"] = editing(async ({ tabs }) => {
  await refuseShared(tabs);
  await ungroupings.run(tabs, (slice) =>
    editPlaces(slice, () => chrome.tabs.ungroup(idsOf(slice))),
  );
});

export const styleGroup: Handlers["styleGroup"] = editing(async ({ member, style }) => {
  const { id, shared } = await chrome.tabGroups.get(await groupOf(member));
  // Folding is the one thing that the other members of a shared group do not see.
  await edit(() => chrome.tabGroups.update(id, shared ? { collapsed: style.collapsed } : style));
});

export const splitTabs: Handlers["splitTabs"] = editing(({ halves }) =>
  editPlaces(halves, () => split(idsOf(halves))),
);

export const unsplitTabs: Handlers["unsplitTabs"] = editing(({ half }) =>
  edit(() => unsplit(idOf(half))),
);
