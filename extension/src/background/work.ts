/** What the person has started. The worker keeps it, since the popup may close meanwhile. */

import type { Work } from "../messages/types";
import type { Following } from "./runtime/peer";

/** Shorter work is over before anyone could stop it. */
const SHOWN_AFTER_MS = 400;

interface Running extends Omit<Work, "label"> {
  label: string | undefined;
  startedAt: number;
  stop: AbortController;
}

const running = new Set<Running>();

/** Runs a call of the person's. With a label, it is shown and can be stopped. */
export async function track<T>(
  label: string | undefined,
  call: (following: Following) => Promise<T>,
): Promise<T> {
  const work = { label, done: 0, total: 0, startedAt: Date.now(), stop: new AbortController() };
  running.add(work);
  try {
    return await call({
      signal: work.stop.signal,
      onProgress: ({ done, total }) => Object.assign(work, { done, total }),
    });
  } finally {
    running.delete(work);
  }
}

export function isPersonAtWork(): boolean {
  return running.size > 0;
}

export function currentWork(): Work | undefined {
  for (const { label, done, total, startedAt } of running) {
    if (label && Date.now() - startedAt >= SHOWN_AFTER_MS) return { label, done, total };
  }
  return undefined;
}

export function stopWork(): void {
  for (const { label, stop } of running) if (label) stop.abort();
}
