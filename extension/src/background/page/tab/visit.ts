/**
 * One call's access to a tab. Every wait goes through here, so none can outlast the call; every
 * frame, so none of a denied site is touched; and all input, so none follows a cancellation.
 */

import { cancelled, Fault } from "../../../errors/fault";
import type { PageCallOptions, PageInfo } from "../../../generated/protocol";
import type { Field, Focus } from "../../../page/act/fields";
import type { Engine } from "../../../page/engine";
import { clip } from "../../../text/strings";
import { refuseIfPaused } from "../../runtime/pause";
import { asItsPage } from "../../tabs/placeholder";
import { partitionFrames, permits } from "../../tabs/sites";
import { isAsleep } from "../../tabs/snapshot";
import type { Frame } from "../outline/snapshot";
import type { Commands } from "./debugger";
import { Gone, type Method, type Result, runInFrame, Trips } from "./script";
import { Session } from "./session";

/** A page may take this long over one answer even when the call's own time is up. */
const GRACE_MS = 2_000;
const MAX_FRAMES = 50;
/** Some changes, such as a style or a value, come with no event. */
const RECHECK_MS = 200;
/** These only take back what the call did to the page, so a cancelled call still runs them. */
const CLEANUP: Method[] = ["unguard", "unmask", "restoreMainPane"];

type Shown = Pick<chrome.tabs.Tab, "url" | "pendingUrl" | "title">;

export class Visit {
  readonly deadline: number;
  /** The frames that the site rules hide, as of the last `frames()`. */
  denied: Frame[] = [];
  /** The tab's address and title, as of the last scan or `frames()`. */
  framed: Shown | undefined;
  readonly #trips: Trips;

  private constructor(
    readonly session: Session,
    readonly options: PageCallOptions,
    private readonly signal: AbortSignal,
  ) {
    this.deadline = Date.now() + options.timeoutMs;
    this.#trips = new Trips(session.tabId);
  }

  /** Runs the work, and redacts the tab's secrets from any error that it ends in. */
  static run<T>(
    tabId: number,
    options: PageCallOptions,
    work: (visit: Visit) => Promise<T>,
    { enter = Session.use, signal = new AbortController().signal } = {},
  ): Promise<T> {
    return enter(tabId, async (session) => {
      const wake = (): void => session.waiters.wake();
      signal.addEventListener("abort", wake);
      try {
        return await work(new Visit(session, options, signal));
      } catch (error) {
        if (error instanceof Fault)
          throw new Fault(error.code, session.secrets.redact(error.message), error.cause);
        if (!(error instanceof Gone)) throw error;
        throw new Fault("TAB_CHANGED", "The page changed under the call. Read it, then try again.");
      } finally {
        signal.removeEventListener("abort", wake);
      }
    });
  }

  get left(): number {
    return this.deadline - Date.now();
  }

  permits(url: string): boolean {
    return permits(this.options.sites, url);
  }

  /** The tab, if its site is allowed. */
  async tab(): Promise<chrome.tabs.Tab> {
    const tab = await chrome.tabs.get(this.session.tabId).then(asItsPage, () => undefined);
    if (!tab) throw closed();
    this.#authorize(tab.url || tab.pendingUrl || "about:blank");
    return tab;
  }

  async page(known?: Shown): Promise<PageInfo> {
    const { url, pendingUrl, title } = known ?? (await this.tab());
    const { secrets } = this.session;
    return {
      url: clip(secrets.redactUrls(url || pendingUrl || ""), 2_000),
      title: clip(secrets.redactUrls(title ?? ""), 200),
    };
  }

  /** The frames that may be used, parents before their children. */
  async frames(): Promise<[Frame, ...Frame[]]> {
    const { tabId } = this.session;
    const [tab, all] = await Promise.all([
      this.tab(),
      chrome.webNavigation.getAllFrames({ tabId }),
    ]);
    // A tab also counts as frozen for a moment as it leaves the back-forward cache.
    const { navigation, debugger: link } = this.session;
    const isJustRestored = link.attached || Date.now() - navigation.committedAt < GRACE_MS;
    if (isAsleep(tab)) {
      throw new Fault("TAB_ASLEEP", "The tab is asleep and was left so. Use reload to wake it.");
    }
    if (tab.frozen && !isJustRestored) {
      const advice = "get_tab_content with wake: true thaws it, and keeps what was typed in it.";
      throw new Fault("TAB_ASLEEP", `The tab is frozen and was left so. ${advice}`);
    }
    const live = (all ?? []).filter((frame) => frame.documentLifecycle === "active");
    const top = live.find((frame) => frame.frameId === 0);
    if (!top?.url) throw tab.status === "loading" ? new Gone() : unscriptable();
    this.#authorize(top.url);
    const { allowed, denied } = partitionFrames(this.options.sites, top, live);
    this.denied = denied;
    this.framed = tab;
    return [top, ...allowed.slice(0, MAX_FRAMES - 1)];
  }

  /**
   * The top frame, with no question to the browser. A tab that is being driven is awake, and if it
   * has left this document then a call to it fails as `Gone`.
   */
  get likelyTop(): Frame | undefined {
    const { watching, watchedAt, navigation, debugger: link } = this.session;
    const top = (watchedAt === navigation.commits(0) && watching[0]) || navigation.top;
    const isUsable = top && link.attached && /^https?:/.test(top.url) && this.permits(top.url);
    return isUsable ? top : undefined;
  }

  #authorize(url: string): void {
    if (!/^(https?:|about:blank$)/.test(url)) throw unscriptable();
    if (!this.permits(url)) {
      throw new Fault(
        "DENIED",
        "The tab is at a site that the person's rules deny. Use another tab.",
      );
    }
  }

  call<M extends Method>(
    frame: Frame,
    method: M,
    ...args: Parameters<Engine[M]>
  ): Promise<Result<M>> {
    if (!CLEANUP.includes(method)) this.assertNotCancelled();
    this.#assertNotBlocked();
    const { navigation } = this.session;
    const documents = (): number => navigation.commits(0) + navigation.commits(frame.frameId);
    const before = documents();
    // A document that goes into the back-forward cache never answers.
    return this.wait(this.#trips.run(frame, method, args), () => documents() !== before);
  }

  /** Sends a debugger command. */
  send<C extends keyof Commands>(
    command: C,
    params: Commands[C]["paramsType"][0],
    sessionId?: string,
  ): Promise<Commands[C]["returnType"]> {
    return this.session.debugger.send(this.signal, command, params, sessionId);
  }

  /** Like `wait`, but input that is under way must arrive before its guards are lifted. */
  async waitForInput<T>(input: Promise<T>): Promise<T> {
    try {
      return await this.wait(input);
    } catch (error) {
      if (this.signal.aborted) {
        await this.session.waiters.race(
          input.catch(() => {}),
          GRACE_MS,
          () => this.isBlocked,
        );
      }
      throw error;
    }
  }

  /** Waits for the page, unless it hangs, closes or opens a dialog, or the call is cancelled. */
  async wait<T>(work: Promise<T>, isGone: () => boolean = () => false): Promise<T> {
    const stop = (): boolean => this.mustStop || isGone();
    const done = await this.session.waiters.race(work, Math.max(this.left, GRACE_MS), stop);
    if (done) return done.value;
    this.assertCanProceed();
    if (isGone()) throw new Gone();
    throw new PageUnresponsive(
      "TIMEOUT",
      "The page does not answer: it is busy, hung or showing the person a dialog. " +
        "Try again later, or close the tab.",
    );
  }

  /** Waits for a condition for at most `ms`, and says whether it came. */
  async until(condition: () => boolean, ms: number): Promise<boolean> {
    await this.session.waiters.until(() => this.mustStop || condition(), ms);
    this.assertCanProceed();
    return condition();
  }

  get isBlocked(): boolean {
    return this.session.closed || this.session.debugger.dialog !== undefined;
  }

  /** Every wait ends as soon as this holds. */
  get mustStop(): boolean {
    return this.signal.aborted || this.isBlocked;
  }

  get isCancelled(): boolean {
    return this.signal.aborted;
  }

  assertNotCancelled(): void {
    if (this.signal.aborted) throw cancelled();
  }

  assertCanProceed(): void {
    this.assertNotCancelled();
    this.#assertNotBlocked();
  }

  #assertNotBlocked(): void {
    if (this.session.closed) throw closed();
    const { dialog } = this.session.debugger;
    if (!dialog) return;
    const text = this.permits(dialog.url) ? ` ${JSON.stringify(clip(dialog.message, 300))}` : "";
    throw new Fault(
      "DIALOG_OPEN",
      `The page is stopped by its ${dialog.type} dialog${text}. ` +
        'Answer it first: {"do":"dialog","value":"accept"} or "dismiss".',
    );
  }

  /**
   * Tries until the attempt stops throwing `NotYet`, looking again whenever the page changes.
   * When time is up, the last `NotYet` is the error.
   */
  async retry<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      const started = Date.now();
      await refuseIfPaused();
      this.assertNotCancelled();
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof NotYet || error instanceof Gone) || this.left <= 0) throw error;
      }
      // Leave a restless page at least half of its time.
      await this.until(() => false, Math.min(Date.now() - started, this.left));
      const [top] = this.session.watching;
      const change = top ? runInFrame(this.session.tabId, top, "nextChange", []) : undefined;
      const wake = change?.catch(() => {}) ?? new Promise(() => {});
      const commits = this.session.navigation.commits(0);
      const stop = (): boolean => this.mustStop || this.session.navigation.commits(0) !== commits;
      await this.session.waiters.race(wake, Math.min(RECHECK_MS, this.left), stop);
    }
  }

  /** The element that has the focus, however deep in frames it is. */
  async focus(frames: Frame[]): Promise<Field & { frame: Frame }> {
    for (let frame = frames[0]; frame; ) {
      const focus: Focus = await this.call(frame, "focused");
      if (!("child" in focus)) return { ...focus, frame };
      frame = frames.find(({ frameId }) => frameId === focus.child);
    }
    throw new Fault("DENIED", "The focus is in a frame that may not be driven. Give a target.");
  }

  /** Attaches the debugger if the person allows it, and says whether it is attached. */
  async attach(): Promise<boolean> {
    if (this.options.pageEvents) return false;
    this.assertCanProceed();
    await this.wait(this.session.debugger.attach());
    this.session.debugger.keepPainting();
    return this.session.debugger.attached;
  }

  async requireDebugger(purpose: string): Promise<void> {
    if (await this.attach()) return;
    const why = this.options.pageEvents
      ? "the person's settings choose page events"
      : `it could not attach (${this.session.debugger.detachReason})`;
    throw new Fault(
      "COMMAND_FAILED",
      `${purpose} needs the debugger, but ${why}. Use a read instead.`,
    );
  }
}

export class PageUnresponsive extends Fault {}

/** A fault that `retry` tries again after. */
export class NotYet extends Fault {}

function closed(): Fault {
  return new Fault("NOT_FOUND", "The tab was closed. List the tabs, or open another.");
}

function unscriptable(): Fault {
  return new Fault(
    "PAGE_PROTECTED",
    "Only http and https pages can be read or driven. Use another tab.",
  );
}
