/** How panes stay current, and how they act. */

import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../errors/chromium";

const REFRESH_MS = 1000;
const NOTICE_MS = 15_000;
const TYPING_PAUSE_MS = 200;

/** What reloads each view that is on the page. */
const views = new Set<() => Promise<void>>();
const notices = new EventTarget();

export interface Loaded<T> {
  data?: T;
  error?: string;
}

export interface Notice {
  text: string;
  failed: boolean;
}

/** The latest answer of `load`. It is asked again each second while the page is in view. */
export function useLive<T>(load: () => Promise<T>, inputs: unknown[] = []): Loaded<T> {
  return useLoaded(load, inputs, true);
}

/** Like `useLive`, but for what never changes: it stops at the first answer. */
export function useOnce<T>(load: () => Promise<T>, inputs: unknown[] = []): Loaded<T> {
  return useLoaded(load, inputs, false);
}

function useLoaded<T>(load: () => Promise<T>, inputs: unknown[], repeat: boolean): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    const stop = new AbortController();
    let [timer, latest, shown] = [0, 0, ""];
    const refresh = async (): Promise<void> => {
      clearTimeout(timer);
      if (document.hidden && latest > 0) return;
      const attempt = ++latest;
      const next: Loaded<T> = await load().then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (attempt !== latest || stop.signal.aborted) return;
      const json = JSON.stringify(next);
      if (json !== shown) setLoaded((last) => ({ data: last.data, ...next }));
      shown = json;
      if (repeat || next.error) timer = setTimeout(refresh, REFRESH_MS);
      else stop.abort();
    };
    views.add(refresh);
    stop.signal.addEventListener("abort", () => views.delete(refresh));
    document.addEventListener("visibilitychange", refresh, { signal: stop.signal });
    void refresh();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [...inputs, repeat]);
  return loaded;
}

/** Does something for the person and shows what came of it. It ends once every view is current. */
export async function act(work: () => Promise<unknown>): Promise<void> {
  const notice: Notice = await work().then(
    (result) => ({ text: typeof result === "string" ? result.trim() : "", failed: false }),
    (error: unknown) => ({ text: messageOf(error), failed: true }),
  );
  notices.dispatchEvent(new CustomEvent("notice", { detail: notice }));
  await Promise.all([...views].map((refresh) => refresh()));
}

/** `text` as it was at the last pause in typing. */
export function useSettled(text: string, pauseMs = TYPING_PAUSE_MS): string {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), pauseMs);
    return () => clearTimeout(timer);
  }, [text, pauseMs]);
  return settled;
}

/** True once `condition` has held for `ms`. */
export function useHeld(condition: boolean, ms: number): boolean {
  const [hasHeld, setHeld] = useState(false);
  useEffect(() => {
    if (!condition) return setHeld(false);
    const timer = setTimeout(setHeld, ms, true);
    return () => clearTimeout(timer);
  }, [condition]);
  return hasHeld;
}

export function useNotice(): [Notice | undefined, dismiss: () => void] {
  const [notice, setNotice] = useState<Notice>();
  useEffect(() => {
    const show = (event: Event): void => setNotice((event as CustomEvent<Notice>).detail);
    notices.addEventListener("notice", show);
    addEventListener("hashchange", () => setNotice(undefined));
  }, []);
  useEffect(() => {
    // A failure stays until it is dismissed, and so does a result with more to say.
    if (!notice || notice.failed || notice.text.includes("\n")) return;
    const timer = setTimeout(() => setNotice(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return [notice?.text ? notice : undefined, () => setNotice(undefined)];
}

/** The time, in milliseconds, moving on every `ms`. */
export function useNow(ms: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return now;
}
