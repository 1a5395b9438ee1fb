/** The pieces that the side panel and the dashboard share. */

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fold } from "../text/fold";
import { act, type Loaded } from "./hooks";

/** A button that has only just appeared ignores a click, which was meant for something else. */
const ARMING_MS = 600;
const FIRST_ROWS = 30;
const MORE_ROWS = 200;

export function focusHeading(): void {
  document.querySelector("h1")?.focus({ preventScroll: true });
}

export function Action(props: {
  children: ComponentChildren;
  work: () => Promise<unknown>;
  /** Names the button where its text alone would not tell it from others. */
  label?: string;
  kind?: "primary" | "danger" | undefined;
  /** It cannot be used just now. */
  held?: boolean;
}): VNode {
  const [busy, setBusy] = useState(false);
  const [armed, setArmed] = useState(props.kind === undefined);
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const [timer, element] = [setTimeout(() => setArmed(true), ARMING_MS), button.current];
    return () => {
      clearTimeout(timer);
      if (document.activeElement === element) focusHeading();
    };
  }, []);
  // Not `disabled`, which would drop the keyboard's focus.
  const inert = busy || !armed || props.held === true;
  const onClick = async (): Promise<void> => {
    if (inert) return;
    setBusy(true);
    await act(props.work);
    setBusy(false);
  };
  return (
    <button
      ref={button}
      type="button"
      class={props.kind}
      aria-label={props.label}
      aria-disabled={inert}
      aria-busy={busy || !armed}
      onClick={onClick}
    >
      {props.children}
    </button>
  );
}

/** Shows what the hub last said, so a change that failed does not look made. */
export function Switch(props: {
  label: string;
  on: boolean;
  set: (on: boolean) => Promise<unknown>;
}): VNode {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={props.label}
      aria-checked={props.on}
      onClick={() => act(() => props.set(!props.on))}
    />
  );
}

export function Setting(props: {
  label: string;
  on: boolean;
  set: (on: boolean) => Promise<unknown>;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="setting">
      <div>
        {props.label}
        {props.children && <p class="muted">{props.children}</p>}
      </div>
      <Switch label={props.label} on={props.on} set={props.set} />
    </div>
  );
}

/** Lets the arrow keys move through a list's rows, so that a long list is one stop for Tab. */
export function moveByArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  const rows = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[data-row]")];
  const at = rows.indexOf(event.target as HTMLElement);
  if (step === undefined || at < 0) return;
  event.preventDefault();
  rows[at + step]?.focus();
}

/** The first few of a long list, and a last row that shows more. `total` counts unsent ones too. */
export function useShown<T>(all: T[], total = all.length): [shown: T[], more: VNode | null] {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const shown = all.slice(0, limit);
  const left = (total - shown.length).toLocaleString("en");
  if (shown.length >= total) return [shown, null];
  return [
    shown,
    <li key="more" class="more">
      {shown.length < all.length ? (
        <button type="button" class="link" onClick={() => setLimit(limit + MORE_ROWS)}>
          Show more of the other {left}
        </button>
      ) : (
        `and ${left} more`
      )}
    </li>,
  ];
}

export function Search(props: {
  label: string;
  value: string;
  set: (value: string) => void;
}): VNode {
  return (
    <input
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      maxLength={200}
      value={props.value}
      onInput={(event) => props.set(event.currentTarget.value)}
    />
  );
}

/** Its content is drawn, and so loaded, only while it is open. */
export function Fold(props: {
  summary: ComponentChildren;
  label?: string;
  open?: boolean;
  children: ComponentChildren;
}): VNode {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? props.open ?? false;
  return (
    <>
      <button
        type="button"
        class="fold"
        aria-label={props.label}
        aria-expanded={open}
        onClick={() => choose(!open)}
      >
        {props.summary}
      </button>
      {open && props.children}
    </>
  );
}

export function When<T>(props: {
  loaded: Loaded<T>;
  children: (data: T) => ComponentChildren;
}): VNode {
  const { data, error } = props.loaded;
  return (
    <>
      {error && <p class="banner bad">{error}</p>}
      {data === undefined ? !error && <p class="muted">Loading…</p> : props.children(data)}
    </>
  );
}

export function Empty(props: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{props.title}</h2>
      <p>{props.children}</p>
    </div>
  );
}

export function Tag(props: { tone?: "good" | "warn" | "bad"; children: ComponentChildren }): VNode {
  return <span class={`tag ${props.tone ?? ""}`}>{props.children}</span>;
}

/** The time of day, with the date unless it is today. */
export function Time({ at }: { at: string }): VNode {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const style: Intl.DateTimeFormatOptions = isToday
    ? { timeStyle: "medium" }
    : { dateStyle: "medium", timeStyle: "short" };
  return <time dateTime={at}>{date.toLocaleString(undefined, style)}</time>;
}

export function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/).filter(Boolean);
}

/** Whatever their case and accents. */
export function hasWords(query: string, ...texts: string[]): boolean {
  const text = fold(texts.join(" "));
  return wordsOf(query).every((word) => text.includes(word));
}
