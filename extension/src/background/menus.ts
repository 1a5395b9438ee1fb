/** The items of the page's context menu. */

import type { Color, NoteMenus } from "../generated/protocol";

/** Offered while there is no stash. */
const FIRST_STASH = "Later";

/** An item's id says what it does, since the menu outlives the worker. */
export type MenuChoice = { project: string; color: Color | null } | { stash: string };

let drawn: Promise<void> = Promise.resolve();

export function showMenus(menus: NoteMenus): Promise<void> {
  drawn = drawn.then(() => draw(menus)).catch(() => {});
  return drawn;
}

async function draw({ projects, stashes }: NoteMenus): Promise<void> {
  await chrome.contextMenus.removeAll();
  const documentUrlPatterns = ["http://*/*", "https://*/*", "file:///*"];
  const add = (item: chrome.contextMenus.CreateProperties): void => {
    chrome.contextMenus.create({ documentUrlPatterns, ...item }, () => chrome.runtime.lastError);
  };
  const offer = (parentId: string, name: string, choice: MenuChoice): void =>
    // A single ampersand would mark an access key.
    add({ parentId, id: JSON.stringify(choice), title: name.replaceAll("&", "&&") });

  add({ id: "projects", title: "Add page to project", enabled: projects.length > 0 });
  for (const [project, color] of projects) offer("projects", project, { project, color });
  add({ id: "stashes", title: "Add page to stash" });
  for (const stash of stashes.length > 0 ? stashes : [FIRST_STASH]) {
    offer("stashes", stash, { stash });
  }
}
