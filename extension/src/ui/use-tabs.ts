/** Keeps a page in step with the browser's tabs. */

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Advice } from "../messages/types";
import { type OpenTabs, onTabsChanged, readOpenTabs } from "./browser";
import { advice } from "./worker";

const TABS_PAUSE_MS = 100;
const ADVICE_PAUSE_MS = 300;
/** Reloading takes at most about a fifth of the time, however busy the browser is. */
const REST_FACTOR = 4;

/** Gives a function that has `load` run soon, never twice at once. */
function throttled(load: () => Promise<unknown>, pauseMs: number): () => void {
  let [isBusy, isWanted] = [false, false];
  const run = async (): Promise<void> => {
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      const start = Date.now();
      await load().catch(() => {});
      const rest = Math.max(pauseMs, (Date.now() - start) * REST_FACTOR);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    isBusy = false;
  };
  return () => {
    isWanted = true;
    if (!isBusy) void run();
  };
}

export function useOpenTabs(first: OpenTabs): OpenTabs {
  const [open, setOpen] = useState(first);
  useEffect(() => {
    onTabsChanged(throttled(() => readOpenTabs().then(setOpen), TABS_PAUSE_MS));
  }, []);
  return open;
}

/** The hub's advice, asked again when a tab moves or leaves its page, or `rules` change. */
export function useAdvice(
  open: OpenTabs,
  suggest: boolean,
  rules: unknown,
  isWanted = true,
): Advice | undefined {
  const [given, setGiven] = useState<Advice>();
  const [ask] = useState(() =>
    throttled(() => advice(suggest).then(setGiven, () => setGiven(undefined)), ADVICE_PAUSE_MS),
  );
  const layout = useMemo(() => {
    const places = open.tabs.map(({ id, windowId, groupId, url }) => [id, windowId, groupId, url]);
    return JSON.stringify([places, open.groups.map(({ title, color }) => [title, color])]);
  }, [open]);
  useEffect(() => (isWanted ? ask() : undefined), [layout, JSON.stringify(rules), isWanted]);
  return given;
}
