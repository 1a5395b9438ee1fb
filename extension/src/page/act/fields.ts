/** Prepares text fields and native lists for input. */

import { squash, wholeWords } from "../../text/strings";
import { closest, focusedElement, isDisabled, isFrame, isShown, queryAll } from "../dom";
import { hasEchoed } from "../dom/activity";
import { nextFrame } from "../dom/clock";
import { frameIdOf } from "../dom/frames";
import { connected, Detached, elementOf, nodeOf } from "../dom/nodes";
import { editContextOf, widgetOf } from "../dom/widgets";
import { disabledMark, editorText, isEditor } from "../scan/controls";
import { partOf } from "../scan/inspect";
import type { Part } from "../scan/model";
import { isSecret, isSecretList } from "../scan/secrets";
import { noteEntered } from "../work/marks";
import { losesCharacters } from "./loss";

const NOT_TYPED = /^(button|checkbox|file|hidden|image|radio|reset|submit)$/;
/** The browser's pickers take keys in the order of the locale, so their value is set whole. */
const PICKERS = /^(color|date|datetime-local|month|range|time|week)$/;

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export interface Field {
  part: Part;
  /** `cell` holds one character and passes the focus on, as the boxes of a code do. */
  kind: "text" | "picker" | "cell" | "list" | "other";
  secret: boolean;
  readOnly: boolean;
  /** It offers suggestions or results as text goes in. */
  suggests: boolean;
  /** It only takes the input for an editor or a terminal, which draws the text itself. */
  drawn: boolean;
}

export function isTextField(element: unknown): element is TextField {
  if (element instanceof HTMLInputElement) return !NOT_TYPED.test(element.type);
  return element instanceof HTMLTextAreaElement;
}

function kindOf(element: Element): Field["kind"] {
  if (element instanceof HTMLSelectElement) return "list";
  if (!isTextField(element)) return isEditor(element) || editContextOf(element) ? "text" : "other";
  if (PICKERS.test(element.type)) return "picker";
  return element.maxLength === 1 ? "cell" : "text";
}

function suggests(element: Element, { role, text, aliases }: Part): boolean {
  if (element.role === "combobox" || element.hasAttribute("aria-autocomplete")) return true;
  if (role === "searchbox" || element.closest("search, [role=search]")) return true;
  return role === "textbox" && /\b(search|filter)\b/i.test(`${text} ${aliases ?? ""}`);
}

function asField(element: Element): Field {
  const part = partOf(element);
  return {
    part,
    kind: kindOf(element),
    secret: isSecret(element) || isSecretList(element),
    readOnly: isTextField(element) && element.readOnly,
    suggests: suggests(element, part),
    drawn: widgetOf(element) !== undefined,
  };
}

/** The field that a node stands for: itself, its editor, its label's, or the only one in it. */
export function field(node: number): Field {
  const element = elementOf(node);
  if (element instanceof HTMLLabelElement && element.control) return asField(element.control);
  if (isEditor(element)) {
    return asField(closest(element, (at) => at.hasAttribute("contenteditable")) ?? element);
  }
  const inner = queryAll(
    element,
    "input, textarea, select, [contenteditable], [role=textbox]",
  ).filter((candidate) => kindOf(candidate) !== "other" && isShown(candidate));
  // An editor may keep a second, hidden field for its own purposes.
  const [only, another] = inner.length > 1 ? inner.filter((at) => at.ariaHidden !== "true") : inner;
  return asField(only && !another ? only : element);
}

/** The list that a control says it has opened. */
export function popupOf(node: number): number | null {
  const owner = connected(node);
  if (!owner) return null;
  const ids = queryAll(owner, "[aria-controls], [aria-owns]").flatMap((at) =>
    (at.getAttribute("aria-controls") ?? at.getAttribute("aria-owns") ?? "").split(/\s+/),
  );
  const root = owner.getRootNode() as Document;
  const popup = ids.flatMap((id) => root.getElementById(id) ?? []).find(isShown);
  return popup ? nodeOf(popup) : null;
}

/** Whether the page has put the field out of use, as some do while a popup is open. */
export function isLocked(node: number): boolean {
  const element = connected(node);
  if (!element) return false;
  const modal = document.querySelector(":modal");
  const isInert = element.closest("[inert]") !== null || (modal && !modal.contains(element));
  return isDisabled(element) || (isTextField(element) && element.readOnly) || isInert === true;
}

export type Focus = Field | { child: number | null };

export function focused(): Focus {
  const element = focusedElement() ?? document.documentElement;
  return isFrame(element) ? { child: frameIdOf(element) } : asField(element);
}

export type Caret = "all" | "end" | "keep";

/** The text that typing adds to. */
let kept = "";

export function focus(node: number, caret: Caret): void {
  const element = elementOf(node);
  kept = caret === "end" && isTextField(element) ? element.value : "";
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

/** After inserting a line break, the browser miscounts paragraphs and leaves the caret short. */
export function caretToEnd(): void {
  const element = focusedElement();
  if (element && isEditor(element)) getSelection()?.modify("move", "forward", "documentboundary");
}

/** What a field holds, if it lost some of the text. Keys may have gone on into the next field. */
export async function loss(
  node: number,
  text: string,
  byKey: boolean,
): Promise<{ value: string; maxLength: number } | null> {
  const element = connected(node);
  if (!isTextField(element) || (byKey && focusedElement() !== element)) return null;
  const isShort = (): boolean => losesCharacters(kept + text, element.value, element.maxLength);
  // A framework may write the value back a moment later.
  if (isShort()) await nextFrame();
  if (!isShort()) return null;
  // A terminal takes each key out of its field, and writes it on its screen.
  if (byKey && element.value.length <= 1 && text.length > 1 && hasEchoed(text)) return null;
  const { value = "" } = partOf(element);
  return { value, maxLength: element.maxLength };
}

export function announce(element: Element): void {
  noteEntered(element);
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

export interface ChoiceProblem {
  problem: string;
  missing: boolean;
  options: { label: string; mark: string }[];
}

let lastChosen: string[] = [];

/** What a list shows, if the page has taken back the last choice. */
export function revertedChoice(node: number): string | null {
  const select = connected(node);
  if (!(select instanceof HTMLSelectElement)) return null;
  const options = [...select.options];
  const isLost = (value: string): boolean => {
    const same = options.filter((option) => option.value === value);
    return same.length > 0 && !same.some((option) => option.selected);
  };
  // A list of commands goes back to its prompt once it has run one.
  if (!lastChosen.some(isLost) || select.selectedIndex === 0) return null;
  return partOf(select).value ?? "";
}

/** Chooses options of a `<select>` by label or value. */
export function choose(node: number, wanted: string[]): ChoiceProblem | null {
  const select = elementOf(node);
  if (!(select instanceof HTMLSelectElement)) throw new Detached();
  const options = [...select.options];
  const refuse = (problem: string, missing = false, shown = options): ChoiceProblem => ({
    problem,
    missing,
    options: shown.map((option) => ({ label: squash(option.label), mark: disabledMark(option) })),
  });
  if (wanted.length > 1 && !select.multiple) return refuse("takes one option");
  const chosen = new Set<HTMLOptionElement>();
  for (const text of wanted) {
    const matched = matchOptions(options, text);
    const [option, ...others] = matched.filter((option) => !option.matches(":disabled"));
    if (matched.length === 0) return refuse(`has no option ${JSON.stringify(text)}`, true);
    if (!option) return refuse(`has the option ${JSON.stringify(text)}, but it is disabled`, true);
    if (others.some((other) => other.value !== option.value)) {
      return refuse(`has several options like ${JSON.stringify(text)}`, false, [option, ...others]);
    }
    chosen.add(option);
  }
  lastChosen = [...chosen].map((option) => option.value);
  select.focus();
  for (const option of select.options) option.selected = chosen.has(option);
  announce(select);
  return null;
}

function matchOptions(options: HTMLOptionElement[], text: string): HTMLOptionElement[] {
  const fold = (words: string): string => squash(words).toLowerCase().replace(/[‘’]/g, "'");
  const wanted = fold(text);
  const words = wholeWords(wanted);
  const label = (option: HTMLOptionElement): string => fold(option.label);
  const tiers = [
    options.filter((option) => label(option) === wanted),
    options.filter((option) => option.value === text),
    options.filter((option) => wanted !== "" && words.test(label(option))),
  ];
  return tiers.find((tier) => tier.length > 0) ?? [];
}
