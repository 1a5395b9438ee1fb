/** Follows one tab's navigations. This needs no debugger. */

import { classify } from "../../../errors/chromium";
import type { Frame } from "../outline/snapshot";
import type { Waiters } from "./waiters";

const MAX_OPENED = 20;

interface Details {
  tabId: number;
  frameId: number;
  url: string;
  documentId?: string;
  error?: string;
}

export class Navigation {
  /** The frames that are on their way to a document that is not yet parsed. */
  readonly pending = new Map<number, { url: string; committed: boolean; since: number }>();
  /** Counts the top frame's navigations that began, and same-document ones. */
  starts = 0;
  committedAt = 0;
  /** The latest document that the tab was seen to load. */
  top: Frame | undefined;
  /** Why the top frame's last navigation failed. */
  error: string | undefined;
  /** Tabs that this one opened and that have not been reported yet. */
  opened: number[] = [];
  readonly #commits = new Map<number, number>();
  readonly #removers: (() => void)[] = [];

  constructor(
    private readonly tabId: number,
    private readonly waiters: Waiters,
  ) {
    const events = chrome.webNavigation;
    this.#on(events.onBeforeNavigate, ({ frameId, url }) => {
      this.pending.set(frameId, { url, committed: false, since: Date.now() });
      if (frameId === 0) this.#start();
    });
    this.#on(events.onCommitted, ({ frameId, url, documentId = "" }) => {
      if (frameId === 0) {
        this.pending.clear();
        this.top = { frameId, parentFrameId: -1, documentId, url };
      }
      this.committedAt = Date.now();
      this.pending.set(frameId, { url, committed: true, since: Date.now() });
      this.#commits.set(frameId, this.commits(frameId) + 1);
    });
    for (const event of [events.onDOMContentLoaded, events.onCompleted]) {
      this.#on(event, ({ frameId }) => {
        if (this.pending.get(frameId)?.committed) this.pending.delete(frameId);
      });
    }
    for (const event of [events.onReferenceFragmentUpdated, events.onHistoryStateUpdated]) {
      this.#on(event, ({ frameId }) => {
        if (this.pending.get(frameId)?.committed === false) this.pending.delete(frameId);
        if (frameId === 0) this.#start();
      });
    }
    this.#on(events.onErrorOccurred, (details) => this.#failed(details));
    const onOpened = (details: { sourceTabId: number; tabId: number }): void => {
      if (details.sourceTabId !== tabId) return;
      this.opened = [...this.opened, details.tabId].slice(-MAX_OPENED);
      waiters.wake();
    };
    events.onCreatedNavigationTarget.addListener(onOpened);
    this.#removers.push(() => events.onCreatedNavigationTarget.removeListener(onOpened));
  }

  /** How many documents the frame has had while it was followed. */
  commits(frameId: number): number {
    return this.#commits.get(frameId) ?? 0;
  }

  /** For a navigation that began before the tab was followed. */
  expect(url: string): void {
    if (this.commits(0) === 0) this.pending.set(0, { url, committed: false, since: Date.now() });
  }

  /** The browser says the tab has stopped loading, whatever events were missed. */
  stopped(): void {
    this.pending.clear();
    this.waiters.wake();
  }

  dispose(): void {
    for (const remove of this.#removers) remove();
  }

  #start(): void {
    this.starts++;
    this.error = undefined;
  }

  #failed({ frameId, url, error }: Details): void {
    const aborted = classify(error) === "aborted";
    if (!aborted || this.pending.get(frameId)?.url === url) this.pending.delete(frameId);
    if (!aborted && frameId === 0) this.error = error;
  }

  #on(
    event: {
      addListener(listener: (details: Details) => void): void;
      removeListener(listener: (details: Details) => void): void;
    },
    handle: (details: Details) => void,
  ): void {
    const listener = (details: Details): void => {
      if (details.tabId !== this.tabId) return;
      handle(details);
      this.waiters.wake();
    };
    event.addListener(listener);
    this.#removers.push(() => event.removeListener(listener));
  }
}
