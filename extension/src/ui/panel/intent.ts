/** What the popup or the keyboard shortcut opened the panel for. */

import type { PanelIntent } from "../../messages/types";

/** Calls `listener` once for each wish that is meant for this window's panel. */
export function onWish(listener: (wish: PanelIntent["wish"]) => void): void {
  const { session } = chrome.storage;
  const take = async (): Promise<void> => {
    const { intent } = await session.get<{ intent?: PanelIntent }>("intent");
    if (!intent || intent.windowId !== (await chrome.windows.getCurrent()).id) return;
    await session.remove("intent");
    listener(intent.wish);
  };
  let taken = take();
  session.onChanged.addListener(({ intent }) => {
    if (intent?.newValue) taken = taken.then(take);
  });
}
