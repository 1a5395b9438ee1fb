/** What the worker remembers about a tab while agents use it. An idle tab costs nothing. */

import { Pager } from "../outline/pager";
import { loadRefCounter, Refs } from "../outline/refs";
import type { Frame, Snapshot } from "../outline/snapshot";
import { Debugger } from "./debugger";
import { Messages } from "./messages";
import { Navigation } from "./navigation";
import { Pulse } from "./pulse";
import { runInFrame } from "./script";
import { Secrets } from "./secrets";
import { Traffic } from "./traffic";

const PAINT_FOR_MS = 2_000;
const DETACH_AFTER_MS = 30_000;
const FORGET_AFTER_MS = 30 * 60_000;
const MAX_SESSIONS = 64;

const sessions = new Map<number, Session>();

export interface StagedFile {
  name: string;
  mime: string;
  /** As base64. */
  pieces: string[];
}

/** A report of changes that was put off, by a brief step or by a dialog. */
export interface Owed {
  /** The page as the agent last heard of it. */
  since: Snapshot;
  /** The fields that it set itself. */
  expected: Set<string>;
  /** The alerts that it was told at once. */
  told: Set<string>;
}

export class Session {
  readonly pulse = new Pulse();
  readonly refs = new Refs();
  readonly pager = new Pager();
  readonly secrets = new Secrets();
  readonly debugger: Debugger;
  readonly navigation: Navigation;
  readonly traffic: Traffic;
  readonly messages: Messages;
  /** The documents whose `<iframe>` element is known to their parent. */
  linked = new Set<string>();
  /** The frames that are watching for changes. */
  watching: Frame[] = [];
  owed: Owed | undefined;
  /** The page after the last action, for a wait to compare with. */
  latest: Snapshot | undefined;
  /** A brief step came to a new page, and only waits have followed: the last must show it. */
  isUnseen = false;
  /** The files for the next upload. */
  staged: StagedFile[] = [];
  acting = false;
  closed = false;
  #calls = 0;
  #timers: number[] = [];

  private constructor(readonly tabId: number) {
    this.debugger = new Debugger(tabId, this.pulse);
    this.navigation = new Navigation(tabId, this.pulse);
    this.traffic = new Traffic(this.debugger);
    this.messages = new Messages(this.debugger);
    chrome.tabs.onRemoved.addListener(this.#onRemoved);
    chrome.tabs.onUpdated.addListener(this.#onUpdated);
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

  /** For a look that recurs, and so must not keep the debugger attached. */
  static peek<T>(tabId: number, work: (session: Session) => Promise<T>): Promise<T> {
    const session = sessions.get(tabId);
    return session ? work(session) : Session.use(tabId, work);
  }

  static async release(tabId: number): Promise<void> {
    const session = sessions.get(tabId);
    if (session) await session.#rest();
  }

  #startIdling(): void {
    if (this.closed) return;
    this.#timers = [
      setTimeout(() => this.debugger.stopPainting(), PAINT_FOR_MS),
      // Only the debugger that saw a dialog open can answer it.
      setTimeout(() => this.debugger.dialog ?? this.#rest(), DETACH_AFTER_MS),
      setTimeout(() => this.#forget(), FORGET_AFTER_MS),
    ];
  }

  async #rest(): Promise<void> {
    for (const frame of this.watching) runInFrame(this.tabId, frame, "rest", []).catch(() => {});
    this.watching = [];
    this.owed = undefined;
    this.latest = undefined;
    this.isUnseen = false;
    this.staged = [];
    this.traffic.abandon();
    await this.debugger.detach();
  }

  #forget(): void {
    this.#timers.forEach(clearTimeout);
    sessions.delete(this.tabId);
    chrome.tabs.onRemoved.removeListener(this.#onRemoved);
    chrome.tabs.onUpdated.removeListener(this.#onUpdated);
    this.navigation.dispose();
    void this.#rest();
  }

  readonly #onRemoved = (tabId: number): void => {
    if (tabId !== this.tabId) return;
    this.closed = true;
    this.#forget();
    this.pulse.beat();
  };

  readonly #onUpdated = (tabId: number, change: { status?: string }): void => {
    if (tabId === this.tabId && change.status === "complete") this.navigation.stopped();
  };
}
