/** Describes an element that can be acted on: its role, name, value and state. */

import { getRole } from "dom-accessibility-api";
import { clip, REDACTED, squash } from "../../text/strings";
import { isDisabled } from "../dom";
import { guessName } from "./icons";
import type { Part } from "./model";
import { type Content, givenName, labelOf, lastResortName, testIdOf } from "./names";
import { isSecret, isSecretList } from "./secrets";

const CONTROL_ROLES = new Set(
  (
    "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option " +
    "radio searchbox slider spinbutton switch tab textbox treeitem"
  ).split(" "),
);
/** Roles whose content is a value or a list of choices, never a name. */
const HOLDS_VALUE = /^(combobox|listbox|searchbox|slider|spinbutton|textbox)$/;
const SHOWS_PICTURE = /^(button|clickable|icon|link|menuitem|tab)$/;
const NAMED_TYPES = /^(color|date|datetime-local|file|month|time|week)$/;
const SHORT_NAME = 40;
const OPTIONS_SHOWN = 8;

/** Longer values follow their field as text. */
export const MAX_VALUE = 200;

export type Description = Omit<Part, "node" | "join">;

export function roleOf(element: Element): string | undefined {
  if (element.hasAttribute("contenteditable") && isEditor(element)) return "textbox";
  const role = getRole(element);
  if (role) return role;
  if (!(element instanceof HTMLInputElement)) return undefined;
  return element.type === "file" ? "button" : "textbox";
}

export function isControlRole(role: string | undefined): boolean {
  return role !== undefined && CONTROL_ROLES.has(role);
}

export function isEditor(element: Element): element is HTMLElement {
  return element instanceof HTMLElement && element.isContentEditable;
}

export function editorText(editor: HTMLElement): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only this keeps the paragraphs apart
  const text = editor.innerText.trim();
  // It also gives an empty line three breaks among paragraphs, and two among other blocks.
  const perLine = editor.querySelector(":scope > p")
    ? 3
    : editor.querySelector(":scope > div > br:only-child")
      ? 2
      : 1;
  return text.replace(/\n+/g, (breaks) => breaks.slice(0, Math.ceil(breaks.length / perLine)));
}

/** The role for something that invites a click or a drag without saying so. */
export function impliedRole(element: Element, ownCursor: string): string | undefined {
  if (element.getAttribute("draggable") === "true" || /^(grab|move)$/.test(ownCursor)) {
    return "draggable";
  }
  const invites =
    ownCursor === "pointer" ||
    element.hasAttribute("onclick") ||
    (element.getAttribute("tabindex") === "0" && !element.hasAttribute("role"));
  return invites && element !== document.body ? "clickable" : undefined;
}

export function describe(element: Element, role: string, content: Content): Description {
  const fromContent = HOLDS_VALUE.test(role) ? "" : content.text;
  const known =
    clip(givenName(element), MAX_VALUE) ||
    (content.complex ? clip(fromContent, SHORT_NAME) : fromContent) ||
    clip(lastResortName(element), MAX_VALUE);
  const guess = known || !SHOWS_PICTURE.test(role) ? "" : clip(guessName(element), SHORT_NAME);
  const text = known || guess;
  const description: Description = { role, text, control: true };
  const value = HOLDS_VALUE.test(role) || isFileInput(element) ? heldBy(element, content) : "";
  if (value) description.value = value;
  const checked = checkedOf(element);
  if (checked !== undefined) description.checked = checked;
  const state = guess ? `${stateOf(element)} (guessed)`.trimStart() : stateOf(element);
  if (state) description.state = state;
  const aliases = [
    labelOf(element),
    element.getAttribute("placeholder"),
    testIdOf(element),
    content.complex ? "" : fromContent,
  ].filter((alias): alias is string => Boolean(alias) && alias !== text);
  if (aliases.length > 0) description.aliases = aliases.map((alias) => clip(alias, MAX_VALUE));
  return description;
}

export function isFileInput(element: unknown): element is HTMLInputElement & { type: "file" } {
  return element instanceof HTMLInputElement && element.type === "file";
}

function heldBy(element: Element, content: Content): string {
  if (isSecret(element)) return element.value && REDACTED;
  if (element instanceof HTMLSelectElement) {
    if (isSecretList(element)) return element.value && REDACTED;
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (isFileInput(element)) return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return element.value;
  }
  if (isEditor(element)) return editorText(element);
  return element.ariaValueText ?? element.ariaValueNow ?? (content.complex ? "" : content.text);
}

export function checkedOf(element: Element): boolean | "mixed" | undefined {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const checked = element.ariaChecked;
  if (checked === null) return undefined;
  return checked === "mixed" ? checked : checked === "true";
}

function stateOf(element: Element): string {
  const words: string[] = [];
  if (element instanceof HTMLInputElement && NAMED_TYPES.test(element.type)) {
    words.push(element.type);
  }
  if (isSecret(element)) words.push("secret");
  if (isDisabled(element)) words.push("disabled");
  if (element.hasAttribute("readonly")) words.push("readonly");
  if (element.hasAttribute("required") || element.ariaRequired === "true") words.push("required");
  if (element.ariaSelected === "true") words.push("selected");
  if (element.classList.contains("checked") && checkedOf(element) === undefined)
    words.push("checked");
  if (element.ariaPressed === "true") words.push("pressed");
  if (element.ariaCurrent && element.ariaCurrent !== "false") words.push("current");
  const details = element.localName === "summary" ? element.closest("details") : null;
  const expanded = details ? String(details.open) : element.ariaExpanded;
  if (expanded) words.push(expanded === "true" ? "expanded" : "collapsed");
  if ("validationMessage" in element && element.matches(":user-invalid")) {
    words.push(`invalid: ${clip(String(element.validationMessage), MAX_VALUE)}`);
  } else if (element.ariaInvalid === "true") {
    words.push("invalid");
  }
  if (element instanceof HTMLSelectElement) words.push(optionsOf(element));
  return words.join(" ");
}

export function disabledMark(option: HTMLOptionElement): string {
  return option.matches(":disabled") && !option.closest("select:disabled") ? " (disabled)" : "";
}

function optionsOf(select: HTMLSelectElement): string {
  const shown = [...select.options].slice(0, OPTIONS_SHOWN);
  const labels = shown.map(
    (option) => clip(squash(option.label), SHORT_NAME) + disabledMark(option),
  );
  if (select.length > shown.length) labels.push(`+${select.length - shown.length} more`);
  return `(${labels.join(" | ")})`;
}
