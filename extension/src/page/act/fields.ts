/** Prepares text fields and native lists for input. */

import { closest, focusedElement, isFrame, isShown, queryAll } from "../dom";
import { frameIdOf } from "../frames";
import { Detached, elementOf } from "../nodes";
import { editorText, isEditor } from "../scan/controls";
import { partOf } from "../scan/inspect";
import type { Part } from "../scan/model";
import { isSecret, isSecretList } from "../secrets";
import { squash } from "../strings";

const NOT_TYPED = /^(button|checkbox|file|hidden|image|radio|reset|submit)$/;
/** The browser's pickers take keys in the order of the locale, so their value is set whole. */
const PICKERS = /^(color|date|datetime-local|month|range|time|week)$/;

type TextField = HTMLInputElement | HTMLTextAreaElement;

export interface Field {
  part: Part;
  /** `cell` holds one character and passes the focus on, as the boxes of a code do. */
  kind: "text" | "picker" | "cell" | "list" | "other";
  secret: boolean;
  readOnly: boolean;
  /** It offers suggestions as text goes in. */
  suggests: boolean;
}

export function isTextField(element: unknown): element is TextField {
  if (element instanceof HTMLInputElement) return !NOT_TYPED.test(element.type);
  return element instanceof HTMLTextAreaElement;
}

function kindOf(element: Element): Field["kind"] {
  if (element instanceof HTMLSelectElement) return "list";
  if (!isTextField(element)) return isEditor(element) ? "text" : "other";
  if (PICKERS.test(element.type)) return "picker";
  return element.maxLength === 1 ? "cell" : "text";
}

function asField(element: Element): Field {
  return {
    part: partOf(element),
    kind: kindOf(element),
    secret: isSecret(element) || isSecretList(element),
    readOnly: isTextField(element) && element.readOnly,
    suggests: element.role === "combobox" || element.hasAttribute("aria-autocomplete"),
  };
}

/** The field that a node stands for: itself, its editor, its label's, or the only one in it. */
export function field(node: number): Field {
  const element = elementOf(node);
  if (element instanceof HTMLLabelElement && element.control) return asField(element.control);
  if (isEditor(element)) {
    return asField(closest(element, (at) => at.hasAttribute("contenteditable")) ?? element);
  }
  const [only, another] = queryAll(element, "input, textarea, select, [contenteditable]").filter(
    (inner) => kindOf(inner) !== "other" && isShown(inner),
  );
  return asField(only && !another ? only : element);
}

export type Focus = Field | { child: number | null };

export function focused(): Focus {
  const element = focusedElement() ?? document.documentElement;
  return isFrame(element) ? { child: frameIdOf(element) } : asField(element);
}

export type Caret = "all" | "end" | "keep";

export function focus(node: number, caret: Caret): void {
  const element = elementOf(node);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  if (caret === "keep" || focusedElement() !== element) return;
  if (isTextField(element)) element.select();
  else getSelection()?.selectAllChildren(element);
  // Unlike `setSelectionRange`, this also works in email and number fields.
  if (caret === "end") getSelection()?.modify("move", "forward", "documentboundary");
}

export function holds(node: number, text: string): boolean {
  const element = elementOf(node);
  if (isTextField(element)) return squash(element.value) === text;
  return isEditor(element) && squash(editorText(element)) === text;
}

export function announce(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a picker. Returns null, or the input's type if it refuses the value. */
export function pick(node: number, value: string): string | null {
  const element = elementOf(node);
  if (!isTextField(element)) return "text";
  const before = element.value;
  element.value = value;
  const refused = element.type === "color" ? value.toLowerCase() !== element.value : !element.value;
  if (value && refused) {
    element.value = before;
    return element.type;
  }
  announce(element);
  return null;
}

export interface Refusal {
  problem: string;
  missing: boolean;
  options: string[];
}

/** Chooses options of a `<select>` by label or value. */
export function choose(node: number, wanted: string[]): Refusal | null {
  const select = elementOf(node);
  if (!(select instanceof HTMLSelectElement)) throw new Detached();
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  const refuse = (problem: string, missing = false, shown = options): Refusal => ({
    problem,
    missing,
    options: shown.map((option) => squash(option.label)),
  });
  if (wanted.length > 1 && !select.multiple) return refuse("takes one option");
  const chosen = new Set<HTMLOptionElement>();
  for (const text of wanted) {
    const [option, ...others] = matchOptions(options, text);
    if (!option) return refuse(`has no option ${JSON.stringify(text)}`, true);
    if (others.some((other) => other.value !== option.value)) {
      return refuse(`has several options like ${JSON.stringify(text)}`, false, [option, ...others]);
    }
    chosen.add(option);
  }
  select.focus();
  for (const option of select.options) option.selected = chosen.has(option);
  announce(select);
  return null;
}

function matchOptions(options: HTMLOptionElement[], text: string): HTMLOptionElement[] {
  const wanted = squash(text).toLowerCase();
  const label = (option: HTMLOptionElement): string => squash(option.label).toLowerCase();
  const tiers = [
    options.filter((option) => label(option) === wanted),
    options.filter((option) => option.value === text),
    options.filter((option) => label(option).includes(wanted)),
  ];
  return tiers.find((tier) => tier.length > 0) ?? [];
}
