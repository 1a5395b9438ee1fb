/**
 * Input as page events, for when the debugger cannot be attached.
 *
 * The browser gives such events no default action, so the common ones are played out here.
 */

import { closest, elementAt, focusedElement, isShown, queryAll } from "../dom";
import type { Point } from "../scan/model";
import { noteEntered, noteUsed } from "../work/marks";
import { isTextField } from "./fields";

const FOCUSABLE =
  "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const BUBBLING = { bubbles: true, cancelable: true, composed: true };
const DRAG_TICK_MS = 60;

function send(target: Element, kind: string, { x, y }: Point, more: MouseEventInit = {}): boolean {
  if (kind === "down") noteUsed();
  const bubbles = kind !== "enter";
  const init = { ...BUBBLING, bubbles, view: window, clientX: x, clientY: y, ...more };
  const pointer = { ...init, pointerId: 1, pointerType: "mouse", isPrimary: true };
  target.dispatchEvent(new PointerEvent(`pointer${kind}`, pointer));
  return target.dispatchEvent(new MouseEvent(`mouse${kind}`, init));
}

function targetAt(point: Point): Element {
  return elementAt(point.x, point.y) ?? document.documentElement;
}

export function sendHover(point: Point): void {
  const target = targetAt(point);
  for (const kind of ["over", "enter", "move"]) send(target, kind, point);
}

export function sendClick(point: Point, init: MouseEventInit, count: number): void {
  sendHover(point);
  const target = targetAt(point);
  const fire = (type: string, detail: number): void => {
    const place = { clientX: point.x, clientY: point.y, view: window };
    noteEntered(target.closest("label")?.control ?? target);
    target.dispatchEvent(new MouseEvent(type, { ...BUBBLING, ...place, ...init, detail }));
  };
  for (let detail = 1; detail <= count; detail++) {
    if (send(target, "down", point, { ...init, detail, buttons: [1, 4, 2][init.button ?? 0] })) {
      const focusable = closest(target, (at) => at.matches(FOCUSABLE));
      if (focusable instanceof HTMLElement) focusable.focus();
    }
    send(target, "up", point, { ...init, detail });
    fire(["click", "auxclick", "contextmenu"][init.button ?? 0] ?? "click", detail);
    if (detail === 2) fire("dblclick", detail);
  }
}

export function sendText(text: string): void {
  const target = focusedElement();
  if (target) noteEntered(target);
  const inputType = text ? "insertText" : "deleteContentBackward";
  const init = { ...BUBBLING, inputType, data: text };
  if (!target?.dispatchEvent(new InputEvent("beforeinput", init))) return;
  // Deprecated, yet the one way to edit that keeps the caret, undo and editors' models right.
  document.execCommand(text ? "insertText" : "delete", false, text);
}

export function sendKey(init: KeyboardEventInit, text: string): void {
  const target = focusedElement() ?? document.documentElement;
  noteEntered(target);
  const fire = (type: string): boolean =>
    target.dispatchEvent(new KeyboardEvent(type, { ...BUBBLING, ...init }));
  if (fire("keydown") && (!text || fire("keypress"))) playKey(target, init, text);
  fire("keyup");
}

function playKey(target: Element, init: KeyboardEventInit, text: string): void {
  const { key } = init;
  const pressable = target.matches("button, summary, input[type=submit], input[type=button]");
  const activates =
    (key === "Enter" && (pressable || target.matches("a[href]"))) ||
    (key === " " && (pressable || target.matches("input[type=checkbox], input[type=radio]")));
  if (activates && target instanceof HTMLElement) target.click();
  else if (key === "Enter" && target instanceof HTMLInputElement) submit(target.form);
  else if (key === "Enter") sendText("\n");
  else if (key === "Tab") moveFocus(target, init.shiftKey ? -1 : 1);
  else if (key === "Backspace") sendText("");
  else if (key === "Delete") document.execCommand("forwardDelete");
  else if (key === "Escape") target.closest("dialog")?.close();
  else if (key === "a" && (init.ctrlKey || init.metaKey)) document.execCommand("selectAll");
  else if (text && (isTextField(target) || target.matches(":read-write"))) sendText(text);
}

function submit(form: HTMLFormElement | null): void {
  const button = form?.querySelector<HTMLElement>("[type=submit], button:not([type])");
  if (button) button.click();
  else form?.requestSubmit();
}

function moveFocus(from: Element, step: number): void {
  const stops = queryAll(document.documentElement, FOCUSABLE).filter(
    (stop): stop is HTMLElement =>
      stop instanceof HTMLElement &&
      stop.tabIndex >= 0 &&
      isShown(stop) &&
      !stop.matches(":disabled"),
  );
  stops.at(((stops as Element[]).indexOf(from) + step) % stops.length)?.focus();
}

/** `start` is the first point on the way, far enough for the press to count as a drag. */
export async function sendDrag(from: Point, start: Point, to: Point): Promise<void> {
  const grip = targetAt(from);
  const dataTransfer = new DataTransfer();
  const drag = (target: Element, type: string, { x, y }: Point): boolean =>
    target.dispatchEvent(
      new DragEvent(type, { ...BUBBLING, clientX: x, clientY: y, dataTransfer }),
    );

  send(grip, "down", from, { buttons: 1 });
  const source = closest(grip, (at) => at instanceof HTMLElement && at.draggable);
  const native = source && drag(source, "dragstart", from) ? source : undefined;
  // Libraries start a drag, and look at the pointer, on timers, so timers have to pass here too.
  const tick = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, DRAG_TICK_MS));
  if (!native) send(grip, "move", start, { buttons: 1 });
  await tick();
  if (native) {
    for (const type of ["dragenter", "dragover", "drop"]) drag(targetAt(to), type, to);
    drag(native, "dragend", to);
  } else {
    send(targetAt(to), "move", to, { buttons: 1 });
    await tick();
    send(targetAt(to), "up", to);
  }
}
