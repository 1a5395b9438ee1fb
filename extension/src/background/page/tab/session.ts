/** What the worker remembers about a tab while agents use it. An idle tab costs nothing. */

import type { Action } from "../../../generated/protocol";
import { Pager } from "../outline/pager";
import { loadRefCounter, Refs } from "../outline/refs";
import type { KeptSections } from "../outline/sections";
import type { Frame, Snapshot } from "../outline/snapshot";
import { ConsoleLog } from "./console";
import { Debugger } from "./debugger";
import { Navigation } from "./navigation";
import { NetworkLog } from "./network";
import { runInFrame } from "./script";
import { Secrets } from "./secrets";
import { Waiters } from "./waiters";

const PAINT_FOR_MS = 2_000;
const DETACH_AFTER_MS = 30_000;
/** A viewport ends with the debugger, so that stays for as long as an agent's claim does. */
const EMULATE_FOR_MS = 10 * 60_000;
const FORGET_AFTER_MS = 30 * 60_000;
const MAX_SESSIONS = 64;
const DOWNLOAD_EVENTS = [chrome.downloads.onCreated, chrome.downloads.onChanged];

const sessions = new Map<number, Session>();

export interface StagedFile {
  name: string;
  mime: string;
  /** As base64. */
  pieces: string[];
}

/** A report of changes that was put off, by a brief step or by a dialog. */
export interface DeferredReport {
  /** The page as the agent last heard of it. */
  since: Snapshot;
  /** The fields that it set itself. */
  expected: Set<string>;
  /** The alerts that it was told at once. */
  told: Set<string>;
}

export class Session {
  readonly waiters = new Waiters();
  readonly refs = new Refs();
  readonly pager = new Pager();
  readonly secrets = new Secrets();
  readonly debugger: Debugger;
  readonly navigation: Navigation;
  readonly network: NetworkLog;
  readonly messages: ConsoleLog;
  /** The documents whose `<iframe>` element is known to their parent. */
  linked = new Set<string>();
  /** The frames that are watching for changes. */
  watching: Frame[] = [];
  /** How many documents the tab had loaded when they began to. */
  watchedAt = 0;
  /** Of the top frame, if it is large. */
  sections: KeptSections | undefined;
  deferredReport: DeferredReport | undefined;
  /** The page after the last action, for a wait to compare with. */
  latest: Snapshot | undefined;
  /** A step in mid-batch loaded a new page, which the agent has not been shown yet. */
  mustShowPage = false;
  /** The last action that succeeded, other than a wait. */
  lastAction: Action["kind"] | undefined;
  /** The files for the next upload. */
  staged: StagedFile[] = [];
  /** An agent opened the tab or acted in it, and has not released it. */
  driven = false;
  /** What the person was asked and has not answered, and the tab that they were in. */
  asked: { message: string; front: number | undefined } | undefined;
  acting = false;
  closed = false;
  #url: string | undefined;
  #calls = 0;
  #timers: number[] = [];

  private constructor(readonly tabId: number) {
    this.debugger = new Debugger(tabId, this.waiters);
    this.navigation = new Navigation(tabId, this.waiters);
    this.network = new NetworkLog(this.debugger);
    this.messages = new ConsoleLog(this.debugger);
    chrome.tabs.onRemoved.addListener(this.#onRemoved);
    chrome.tabs.onUpdated.addListener(this.#onUpdated);
    // The browser is told of an event's first and last listener, and every action adds one to these.
    for (const event of DOWNLOAD_EVENTS) event.addListener(this.#ignore);
  }

  /** Where a tab is. One that is being driven has told of each move, so the browser is not asked. */
  static async urlOf(tabId: number): Promise<string> {
    const session = sessions.get(tabId);
    const isFollowed = session?.debugger.attached && !session.navigation.pending.has(0);
    if (isFollowed && session.#url) return session.#url;
    const { url, pendingUrl } = await chrome.tabs.get(tabId);
    if (session) session.#url ??= url;
    return url || pendingUrl || "";
  }

  static async use<T>(tabId: number, work: (session: Session) => Promise<T>): Promise<T> {
    await loadRefCounter();
    const session = sessions.get(tabId) ?? new Session(tabId);
    // The map is kept in order of use, so the first idle session is the stalest.
    sessions.delete(tabId);
    sessions.set(tabId, session);
    session.#calls++;
    session.#timers.forEach(clearTimeout);
    if (sessions.size > MAX_SESSIONS) {
      const stalest = [...sessions.values()].find((other) => other.#calls === 0);
      if (stalest) stalest.#forget();
    }
    try {
      return await work(session);
    } finally {
      if (--session.#calls === 0) session.#startIdling();
    }
  }

  /** For a read that recurs, and so must not keep the debugger attached. */
  static peek<T>(tabId: number, work: (session: Session) => Promise<T>): Promise<T> {
    const session = sessions.get(tabId);
    return session ? work(session) : Session.use(tabId, work);
  }

  static async release(tabId: number): Promise<void> {
    const session = sessions.get(tabId);
    if (!session) return;
    session.driven = false;
    await session.#release();
  }

  #startIdling(): void {
    if (this.closed) return;
    const detachMs = this.debugger.device ? EMULATE_FOR_MS : DETACH_AFTER_MS;
    this.#timers = [
      setTimeout(() => this.debugger.stopPainting(), PAINT_FOR_MS),
      // Only the debugger that saw a dialog open can answer it.
      setTimeout(() => this.debugger.dialog ?? this.#release(), detachMs),
      setTimeout(() => this.#forget(), FORGET_AFTER_MS),
    ];
  }

  async #release(): Promise<void> {
    for (const frame of this.watching)
      runInFrame(this.tabId, frame, "stopWatching", []).catch(() => {});
    this.watching = [];
    this.deferredReport = undefined;
    this.latest = undefined;
    this.sections = undefined;
    this.mustShowPage = false;
    this.staged = [];
    this.asked = undefined;
    this.network.abandon();
    await this.debugger.detach();
  }

  #forget(): void {
    this.#timers.forEach(clearTimeout);
    sessions.delete(this.tabId);
    chrome.tabs.onRemoved.removeListener(this.#onRemoved);
    chrome.tabs.onUpdated.removeListener(this.#onUpdated);
    for (const event of DOWNLOAD_EVENTS) event.removeListener(this.#ignore);
    this.navigation.dispose();
    void this.#release();
  }

  readonly #onRemoved = (tabId: number): void => {
    if (tabId !== this.tabId) return;
    this.closed = true;
    this.#forget();
    this.waiters.wake();
  };

  readonly #onUpdated = (
    tabId: number,
    change: { status?: string },
    tab: chrome.tabs.Tab,
  ): void => {
    if (tabId !== this.tabId) return;
    this.#url = tab.url;
    if (change.status === "complete") this.navigation.stopped();
  };

  readonly #ignore = (): void => {};
}
