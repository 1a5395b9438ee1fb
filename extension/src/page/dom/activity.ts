/** Tells when the document changes and when it has stopped. It watches only while an agent acts. */

import { FRAME_TIMEOUT_MS, hasPutOffWork, lastFrameAt, nextFrame, nextTask } from "./clock";
import { noteRemovals } from "./rebuilt";
import { awaitsContent, isTransition, MAX_ANIMATION_MS, tweenOf, waitForEnd } from "./unfinished";

const OPTIONS = { subtree: true, childList: true, attributes: true, characterData: true };
/** A ticked box or a refused form changes what is shown without touching the document. */
const FORM_EVENTS = ["input", "invalid"];
const LAST_OF_INPUT = ["mouseup", "keyup"];
/** A script's animation is over when it has made no step for this long. */
const TWEEN_GAP_MS = 80;
const MAX_RECENT = 50;
const MAX_RESTLESS_FRAMES = 12;
const MAX_EARLY_FRAMES = 6;

let observer: MutationObserver | undefined;
const observed = new Set<Document | ShadowRoot>();
/** Nodes that changed since `resetChanges`. A clock or spinner counts only the first time it ticks. */
let touched = new WeakSet<Node>();
/** The first of them. */
let recent: Element[] = [];
let tweens = new WeakMap<Node, string>();
let lastTween: { at: number; node?: Node } = { at: Number.NEGATIVE_INFINITY };
/** Nodes whose animation has outlasted one wait, and gets no other. */
const endless = new WeakSet<Node>();
/** Something changed beyond the look of the focused field and of what holds it. */
let hasNewContent = false;
/** The frame after the latest input or change, and how many changes came before it. */
let early: { passed: Promise<void>; changes: number } | undefined;
let earlyFramesLeft = 0;
let changeCount = 0;
let lastChange = Number.NEGATIVE_INFINITY;
let markedAt = 0;
/** Since `resetChanges`, the browser refused a form or the address changed. */
let hasSideEffect = false;
/** Until it has been watched for two frames, a page may be moving for all we know. */
let isWarmedUp = false;
let leaving: Event | undefined;
let wake: (() => void) | undefined;

function onMutations(records: MutationRecord[]): void {
  lastChange = performance.now();
  for (const record of records) {
    const { target } = record;
    if (record.type === "childList") noteRemovals(record);
    if (record.attributeName === "style") noteTween(target);
    hasNewContent ||= isContent(record);
    if (touched.has(target)) continue;
    changeCount++;
    touched.add(target);
    if (target instanceof Element && recent.length < MAX_RECENT) recent.push(target);
  }
  awaitFrameEarly();
  wake?.();
}

/** By the time that the worker asks, the next frame may be the second after the input. */
function awaitFrameEarly(): void {
  early = earlyFramesLeft-- > 0 ? { passed: nextFrame(), changes: changeCount } : undefined;
}

function noteTween(node: Node): void {
  const [before, now] = [tweens.get(node), tweenOf(node)];
  if (before && now && before !== now && !endless.has(node)) lastTween = { at: lastChange, node };
  tweens.set(node, now);
}

function isContent({ type, target }: MutationRecord): boolean {
  if (type !== "attributes") return true;
  return !target.contains(document.activeElement) && Boolean(target.textContent?.trim());
}

function onFormEvent(event: Event): void {
  // Typed text is no answer from the page: its suggestions may be yet to come.
  if (!(event instanceof InputEvent)) changeCount++;
  if (event.type === "invalid") hasSideEffect = true;
}

function onNavigate(event: NavigateEvent): void {
  hasSideEffect = true;
  if (!event.destination.sameDocument && event.downloadRequest === null) leaving = event;
}

/** Starts counting afresh, just before an action. */
export function resetChanges(): void {
  if (!observer) {
    observer = new MutationObserver(onMutations);
    void warmUp();
    observe(document);
    navigation.addEventListener("navigate", onNavigate);
    for (const type of FORM_EVENTS) addEventListener(type, onFormEvent, true);
    for (const type of LAST_OF_INPUT) addEventListener(type, awaitFrameEarly, true);
  }
  for (const root of observed) {
    if (root instanceof ShadowRoot && !root.host.isConnected) observed.delete(root);
  }
  touched = new WeakSet();
  recent = [];
  tweens = new WeakMap();
  hasNewContent = false;
  changeCount = 0;
  [early, earlyFramesLeft] = [undefined, MAX_EARLY_FRAMES];
  hasPutOffWork();
  markedAt = performance.now();
  hasSideEffect = false;
  leaving = undefined;
}

async function warmUp(): Promise<void> {
  isWarmedUp = false;
  await nextFrame();
  await nextFrame();
  isWarmedUp = true;
}

export function observe(root: Document | ShadowRoot): void {
  if (!observer || observed.has(root)) return;
  observed.add(root);
  observer.observe(root, OPTIONS);
}

export function stopWatching(): void {
  observer?.disconnect();
  observer = undefined;
  observed.clear();
  recent = [];
  lastTween = { at: Number.NEGATIVE_INFINITY };
  navigation.removeEventListener("navigate", onNavigate);
  for (const type of FORM_EVENTS) removeEventListener(type, onFormEvent, true);
  for (const type of LAST_OF_INPUT) removeEventListener(type, awaitFrameEarly, true);
  wake?.();
}

/** Whether the page has just written the text somewhere, as a terminal does with keys. */
export function hasEchoed(text: string): boolean {
  return recent.some((element) => element.textContent?.includes(text));
}

/** Whether something may be moving: a script changed the page just now, or an animation runs. */
export function mayBeMoving(): boolean {
  return !isWarmedUp || performance.now() - lastChange < FRAME_TIMEOUT_MS || running().length > 0;
}

export function running(): Animation[] {
  const all = [...observed].flatMap((root) => root.getAnimations());
  return all.filter(({ playState }) => playState === "running");
}

/** Waits out what is unfolding or fading, by CSS or by script, and says whether anything was. */
async function animations(stopAt: number): Promise<boolean> {
  const transitions = running().filter((animation) => isTransition(animation, markedAt));
  // By the clock of frames, since a busy machine that draws none makes no steps either.
  const isTweening = (): boolean => lastFrameAt() - lastTween.at < TWEEN_GAP_MS;
  if (transitions.length === 0 && !isTweening()) return false;
  await waitForEnd(transitions, stopAt - performance.now());
  while (isTweening() && performance.now() < stopAt) await nextFrame();
  if (isTweening() && lastTween.node) endless.add(lastTween.node);
  return true;
}

export interface Settled {
  changed: boolean;
  /** The document itself changed, and not just the state of a field. */
  mutated: boolean;
  /** More changed than the look of the focused field. */
  hasNewContent: boolean;
  /** It has opened something that is still empty, or says that it is loading. */
  unfinished: boolean;
  /** The page itself has done nothing at all, though a field may hold a new value. */
  inert: boolean;
  /** The document has begun to navigate away. */
  leaving: boolean;
}

/** What to wait out, beside the changes that the page has begun to make. */
export interface SettleOptions {
  /** A frame in which it might begin. */
  firstFrame: boolean;
  /** Short transitions. */
  transitions: boolean;
}

/** Resolves once a frame passes with nothing new. */
export async function settled(waitFor: SettleOptions): Promise<Settled> {
  const wasWatching = observer !== undefined;
  const isPutOff = hasPutOffWork();
  // A new page that has loaded and put nothing off has nothing more to show.
  const isComplete = !wasWatching && !isPutOff && document.readyState === "complete";
  if (!wasWatching) resetChanges();
  // After a key the browser holds tasks back until its next frame, which a later step can wait for.
  if (!waitFor.firstFrame && (waitFor.transitions || isPutOff)) await nextTask();
  const isInert = (): boolean => wasWatching && lastChange < markedAt && !hasSideEffect;
  const stopAt = waitFor.transitions && !document.hidden ? performance.now() + MAX_ANIMATION_MS : 0;
  let before = isComplete || (!waitFor.firstFrame && isInert()) ? changeCount : -1;
  for (let frames = 0; before !== changeCount && frames < MAX_RESTLESS_FRAMES; frames++) {
    // If the page has put nothing off, the first frame after its change is enough.
    const begun = frames === 0 && !isPutOff ? early : undefined;
    before = begun?.changes ?? changeCount;
    await (begun?.passed ?? nextFrame());
    if (changeCount > 0 && performance.now() < stopAt && (await animations(stopAt))) before = -1;
  }
  [early, earlyFramesLeft] = [undefined, 0];
  const isLeaving = leaving !== undefined && !leaving.defaultPrevented;
  leaving = undefined;
  return {
    changed: changeCount > 0,
    mutated: lastChange >= markedAt,
    hasNewContent,
    unfinished: waitFor.transitions && changeCount > 0 && awaitsContent(recent),
    inert: isInert(),
    leaving: isLeaving,
  };
}

/** Resolves at the next change. The worker sets the deadline; a newer call ends an older one. */
export function nextChange(): Promise<void> {
  wake?.();
  return new Promise((resolve) => {
    wake = resolve;
  });
}
