/** Remembers where a large page has changed since its sections were scanned. */

const OPTIONS = { subtree: true, childList: true, attributes: true, characterData: true };
/** A page that nobody scans any more must not go on paying for this. */
const KEEP_MS = 60_000;
/** These change what their target shows, with no mutation. */
const LOCAL_EVENTS = ["scroll", "transitionend", "animationend"];
/** Through `:checked` and `:target`, these can change what any element shows. */
const STYLE_EVENTS = ["change", "hashchange"];

function isStyleSheet(node: Node): boolean {
  return node instanceof Element && node.matches("style, link[rel~=stylesheet]");
}

export class Mutations {
  /** When each node, or anything in it, last changed. A time here is a count of deliveries. */
  readonly #within = new WeakMap<Node, number>();
  /** When each element was inserted or had an attribute set, which can restyle all that it holds. */
  readonly #restyled = new WeakMap<Node, number>();
  readonly #rearranged = new WeakMap<Node, number>();
  readonly #observer = new MutationObserver((records) => this.#note(records));
  #now = 0;
  #usedAt: number = performance.now();
  readonly #ended = new AbortController();

  constructor() {
    this.#observer.observe(document, OPTIONS);
    const options = { capture: true, signal: this.#ended.signal };
    for (const type of LOCAL_EVENTS) addEventListener(type, this.#onLocalEvent, options);
    for (const type of STYLE_EVENTS) addEventListener(type, this.#onStyleEvent, options);
  }

  /** Takes in the latest changes. Returns false if some have been missed. */
  catchUp(): boolean {
    this.#usedAt = performance.now();
    this.#note(this.#observer.takeRecords());
    return !this.#ended.signal.aborted;
  }

  lastWithin(element: Element): number {
    return this.#within.get(element) ?? 0;
  }

  /** The last change outside a child of this element that may bear on that child. */
  lastAround(parent: Element): number {
    let last = this.#rearranged.get(parent) ?? 0;
    for (let at: Element | null = parent; at; at = at.parentElement) {
      last = Math.max(last, this.#restyled.get(at) ?? 0);
    }
    return last;
  }

  #note(records: MutationRecord[]): void {
    if (performance.now() - this.#usedAt > KEEP_MS) {
      this.#observer.disconnect();
      this.#ended.abort();
    }
    const now = ++this.#now;
    for (const { type, target, addedNodes, removedNodes } of records) {
      if (type === "attributes") this.#restyled.set(target, now);
      if (type === "childList") this.#rearranged.set(target, now);
      for (const added of addedNodes) this.#restyled.set(added, now);
      if ([target, ...addedNodes, ...removedNodes].some(isStyleSheet)) this.#restyleAll();
      this.#markWithin(target);
    }
  }

  readonly #onLocalEvent = ({ target }: Event): void => {
    this.#note([]);
    if (target instanceof Element) this.#markWithin(target);
  };

  readonly #onStyleEvent = ({ type, target }: Event): void => {
    this.#note([]);
    const isToggle = target instanceof Element && target.matches("[type=checkbox], [type=radio]");
    if (isToggle || type === "hashchange") this.#restyleAll();
  };

  #restyleAll(): void {
    this.#restyled.set(document.documentElement, this.#now);
  }

  #markWithin(node: Node): void {
    for (let at: Node | null = node; at && this.#within.get(at) !== this.#now; at = at.parentNode) {
      this.#within.set(at, this.#now);
    }
  }
}
