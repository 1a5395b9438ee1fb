/** Asks the hub for the parked, stashed and closed tabs that match. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../errors/chromium";
import { run } from "../worker";

/** The part of a hit of `find_tabs` that the panel shows. */
export interface KeptTab {
  source: "stashed" | "closed" | "session";
  title: string;
  url: string;
  stash?: string;
  at?: string;
}

export interface Kept {
  query: string;
  total: number;
  tabs: KeptTab[];
  error?: string;
}

/** The answer to `query`, once there is one. One search runs at a time, and then only the last. */
export function useKept(query: string, limit: number): Kept | undefined {
  const [kept, setKept] = useState<Kept>();
  const running = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let isWanted = query !== "";
    running.current = running.current.then(async () => {
      if (!isWanted) return;
      const args = { query, limit, skipOpen: true, fullUrls: true };
      const found = await run<Omit<Kept, "query">>("find_tabs", args).catch((error: unknown) => ({
        total: 0,
        tabs: [],
        error: messageOf(error),
      }));
      if (isWanted) setKept({ ...found, query });
    });
    return () => {
      isWanted = false;
    };
  }, [query, limit]);
  return kept?.query === query ? kept : undefined;
}
