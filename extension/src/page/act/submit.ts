/** Notices a form that was to be sent and was refused. */

import { focusedElement, isShown } from "../dom";
import { partOf } from "../scan/inspect";
import type { Part } from "../scan/model";

const WATCH_MS = 30_000;

interface Attempt {
  stop: AbortController;
  invalid: Element[];
  clicked?: Element;
  submitted?: Element;
}

let attempt: Attempt | undefined;

export function watchSubmit(): void {
  attempt?.stop.abort();
  const current: Attempt = { stop: new AbortController(), invalid: [] };
  attempt = current;
  const signal = AbortSignal.any([current.stop.signal, AbortSignal.timeout(WATCH_MS)]);
  const on = (type: string, note: (target: Element) => unknown): void =>
    addEventListener(type, ({ target }) => target instanceof Element && note(target), {
      capture: true,
      signal,
    });
  on("invalid", (target) => current.invalid.push(target));
  on("click", (target) => Object.assign(current, { clicked: target }));
  on("submit", (target) => Object.assign(current, { submitted: target }));
}

/**
 * The field that kept the form from being sent. A form that was sent and then emptied may mark
 * its fields too, so a script's marks count only if it made no request.
 */
export function refusedField(madeRequest: boolean): Part | null {
  const { stop, invalid = [], clicked, submitted } = attempt ?? {};
  stop?.abort();
  attempt = undefined;
  if (submitted) {
    const marked = madeRequest ? [] : [...submitted.querySelectorAll("[aria-invalid=true]")];
    const field = marked.find(isShown);
    return field ? partOf(field) : null;
  }
  // A script's own check raises the same event, but only a refusal moves the focus to the field.
  const focused = invalid.find((field) => field === focusedElement() && field !== clicked);
  const button = clicked?.closest<HTMLButtonElement | HTMLInputElement>("button, input");
  const own = button?.type === "submit" && invalid.find((field) => button.form?.contains(field));
  const field = focused ?? own;
  return field ? partOf(field) : null;
}
