/** What the context menu and the keyboard shortcut do. */

import { messageOf } from "../errors/chromium";
import type { Perform } from "../generated/protocol";
import type { PanelIntent } from "../messages/types";
import { showAdded, showFailure } from "./badge";
import { callHub } from "./connection";
import type { MenuChoice } from "./menus";
import { settings } from "./runtime/settings";
import { keyOf, keysLoaded } from "./tabs/keys";
import { track } from "./work";

const DEADLINE_MS = 60_000;

function commandFor(choice: MenuChoice, tab: chrome.tabs.Tab, tabId: number): Perform {
  const tabIds = [tabId];
  if ("stash" in choice) {
    const args = { name: choice.stash, tabIds, close: false, allowPinned: true };
    return { command: "stash_save", args };
  }
  const { project, color } = choice;
  const save = { do: "project_save", name: project, tabIds };
  const move = { do: "update_tabs", tabIds, group: project, color: color ?? undefined };
  // A pinned tab can be in no group.
  return { command: "do", args: { steps: tab.pinned ? [save] : [save, move] } };
}

async function addPage(choice: MenuChoice, tab: chrome.tabs.Tab): Promise<void> {
  const [{ id: browser }] = await Promise.all([settings(), keysLoaded]);
  const tabId = await callHub("identifyTab", { browser, tab: keyOf(tab.id) }, DEADLINE_MS);
  await callHub("perform", commandFor(choice, tab, tabId), DEADLINE_MS);
}

export function listenToShortcuts(): void {
  chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => {
    if (!tab) return;
    track(undefined, () => addPage(JSON.parse(String(menuItemId)), tab)).then(
      showAdded,
      (error: unknown) => showFailure(`“${tab.title}” was not added. ${messageOf(error)}`),
    );
  });
  chrome.commands.onCommand.addListener((_search, tab) => {
    if (!tab) return;
    // The browser opens a panel only while the key press is being handled.
    chrome.sidePanel.open({ windowId: tab.windowId }).catch(() => {});
    const intent: PanelIntent = { windowId: tab.windowId, wish: "search" };
    void chrome.storage.session.set({ intent });
  });
}
