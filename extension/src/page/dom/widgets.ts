/** Recognizes editors and terminals that draw their own text, and take input elsewhere. */

import { closest, isShown } from "./index";

interface EditContext {
  text: string;
  selectionStart: number;
  selectionEnd: number;
  updateSelection(start: number, end: number): void;
}

export function editContextOf(element: Element): EditContext | undefined {
  return (element as { editContext?: EditContext | null }).editContext ?? undefined;
}

function isTuckedAway(input: Element): boolean {
  const isTiny = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width <= 2 || height <= 2;
  };
  const { opacity, zIndex } = getComputedStyle(input);
  const parent = input.parentElement;
  const isClipped = parent && getComputedStyle(parent).overflow === "hidden" && isTiny(parent);
  return isTiny(input) || opacity === "0" || Number(zIndex) < 0 || isClipped === true;
}

/** The widget that shows what goes into this element, if the element does not show it itself. */
export function widgetOf(input: Element): Element | undefined {
  const hasContext = editContextOf(input) !== undefined;
  if (!(hasContext || input instanceof HTMLTextAreaElement) || !isShown(input)) return undefined;
  if (!isTuckedAway(input)) return hasContext ? input : undefined;
  const widget = closest(input, (at) => {
    const { width, height } = at.getBoundingClientRect();
    return at !== input && width > 20 && height > 10;
  });
  return widget === document.documentElement ? undefined : widget;
}
