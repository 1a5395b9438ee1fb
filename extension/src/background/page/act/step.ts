/** One action in progress: what it found, and what it has to tell. */

import type { Act, Element, Target } from "../../../generated/protocol";
import type { Settled } from "../../../page/dom/activity";
import type { TargetKind } from "../outline/match";
import type { Frame, Item, Snapshot } from "../outline/snapshot";
import { capture } from "../tab/capture";
import { Gone } from "../tab/script";
import type { Visit } from "../tab/visit";
import { elementOf } from "../target/describe";
import { locate } from "../target/locate";
import { isPartOf, wordsOf } from "../target/parts";
import { awaitOriginal } from "../target/relocate";
import { Downloads } from "./downloads";
import { judgePartial } from "./loose";
import { assertWithinOrigins } from "./origins";

/** An element that vanishes this often between the look and the aim is being redrawn. */
const REDRAWN_AFTER = 2;

/** Ends a dry run once the target is found. */
export class DryRunFinished extends Error {}

/** Answers that were asked for before they were needed. */
export interface Ahead {
  settled: Promise<Settled>;
  after: Promise<Snapshot | undefined> | undefined;
  /** How many navigations the tab had begun. */
  starts: number;
}

export class Step {
  readonly notes: string[] = [];
  /** The keys of fields that now hold just what the agent asked for. */
  readonly expected: string[] = [];
  readonly downloads: Downloads;
  /** The page just before the first input. */
  before: Snapshot | undefined;
  /** What was asked of the page together with the end of the last input. */
  ahead: Ahead | undefined;
  /** The page once it had settled, if that is known already. */
  after: Snapshot | undefined;
  element: Element | undefined;
  /** The frame that took the input. */
  frame: Frame | undefined;
  /** Set once the page has been touched: from then on a failure may have changed something. */
  began: { at: number; requests: number; starts: number } | undefined;
  /** How long to wait for the page to react, if the action seems to have done nothing. */
  reactionMs = 0;
  /** Report what has come into view, whether or not it is new. */
  scrolled = false;
  /** It put text in a field, which a page answers at once or only after a pause. */
  typed = false;
  /** The page did nothing in answer. */
  inert = false;
  usedPageEvents = false;
  /** Its input was for a secret field. */
  secret = false;
  /** The document changed, whether or not a read would show it. */
  mutated = false;
  /** What a page's own tool returned. */
  result: string | undefined;
  /** The words in the target that the pointer should go to. */
  words: string | undefined;
  /** Run once the page has settled, unless it has been left. Each throws if the action failed. */
  readonly checks: (() => Promise<void>)[] = [];
  /** The loose matches, by the words that were asked for. */
  readonly warnings = new Map<string, string>();

  constructor(
    readonly visit: Visit,
    readonly request: Act,
  ) {
    this.downloads = new Downloads(visit);
  }

  async capturePage(): Promise<Snapshot> {
    const snapshot = await capture(this.visit, { watch: true });
    if (!this.began) assertWithinOrigins(this.request, snapshot);
    if (!this.began) this.before = snapshot;
    return snapshot;
  }

  /** Waits until the target is there and `use` no longer throws `NotYet`. */
  on<T>(
    target: Target,
    want: TargetKind,
    use: (item: Item, snapshot: Snapshot) => Promise<T>,
    options = { evenHidden: false },
  ): Promise<T> {
    let vanished = 0;
    const attempt = async (): Promise<T> => {
      const snapshot = await this.capturePage();
      const item = await locate(this.visit, snapshot, target, want, options);
      awaitOriginal(this.visit);
      if (vanished >= REDRAWN_AFTER) await this.visit.call(item.frame, "follow", item.node);
      const asked = want === "region" ? undefined : wordsOf(target);
      const part =
        target.by === "locator"
          ? target.signals.part
          : await this.admit(snapshot, item, asked ?? "");
      const isPartial = asked !== undefined && isPartOf(asked, item);
      // The box of a run of text is its container's, which may hold much else.
      this.words = part ?? (isPartial ? asked : item.role ? undefined : item.text.trim());
      const chosen = this.choose(item, snapshot, part);
      if (this.request.dryRun) await chosen;
      // The page answers in order, so the record still tells of the time before any input.
      const recorded = chosen.catch(() => {});
      return use(item, snapshot).finally(() => recorded);
    };
    return this.visit.retry(() =>
      attempt().catch((error: unknown) => {
        if (error instanceof Gone) vanished++;
        throw error;
      }),
    );
  }

  /** Warns of a loose match, or refuses it. Returns the words if a replay has to find them again. */
  async admit(snapshot: Snapshot, item: Item, words: string): Promise<string | undefined> {
    this.warnings.delete(words);
    if (!isPartOf(words, item)) return undefined;
    const { inFlow, action } = this.request;
    const isStrict = inFlow && action.kind !== "scroll";
    const match = await judgePartial(this.visit, snapshot, item, words, isStrict);
    if (match.warning) this.warnings.set(words, match.warning);
    return match.isSignificant ? words : undefined;
  }

  /** Records what is about to be acted on. */
  async choose(item: Item, snapshot: Snapshot, part?: string): Promise<void> {
    this.frame = item.frame;
    if (!this.began) {
      this.element = await elementOf(this.visit, snapshot, item);
      if (part) this.element.signals.part = part;
    }
    if (this.request.dryRun) throw new DryRunFinished();
  }

  /** For work that finds out only in the page whether it will touch it. */
  async beginIf<T>(work: () => Promise<T>, didTouch: (result: T) => boolean): Promise<T> {
    const earlier = this.began;
    this.begin();
    try {
      const result = await work();
      if (!didTouch(result)) this.began = earlier;
      return result;
    } catch (error) {
      if (error instanceof Gone) this.began = earlier;
      throw error;
    }
  }

  /** Called just before any input, navigation or download. */
  begin(): void {
    this.visit.assertNotCancelled();
    if (this.request.dryRun) throw new DryRunFinished();
    const { network, navigation } = this.visit.session;
    this.began ??= { at: Date.now(), requests: network.count, starts: navigation.starts };
  }
}
