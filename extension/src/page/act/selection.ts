/** Selects a phrase, in a field, an editor or plain text. */

import { squash } from "../../text/strings";
import { closest, focusedElement } from "../dom";
import { nextFrame } from "../dom/clock";
import { connected, elementOf } from "../dom/nodes";
import { holderOf, rangesOf, spansOf } from "../dom/phrases";
import { widgetOf } from "../dom/widgets";
import { isEditor } from "../scan/controls";
import { isSecret } from "../scan/secrets";
import { isTextField, type TextField } from "./fields";

const MAX_SELECTION = 10_000;

function scopeOf(node: number | null): Element {
  return node === null ? document.documentElement : elementOf(node);
}

/** How often the phrase occurs in an element, or in the document. */
export function countPhrase(node: number | null, phrase: string): number {
  const scope = scopeOf(node);
  return (isTextField(scope) ? spansOf(scope.value, phrase) : rangesOf(scope, phrase)).length;
}

/** Selects one occurrence, and says whether it is still selected once the page has heard of it. */
export async function selectPhrase(
  node: number | null,
  phrase: string,
  index: number,
): Promise<boolean> {
  const scope = scopeOf(node);
  if (isTextField(scope)) {
    const span = spansOf(scope.value, phrase)[index];
    if (span) selectInField(scope, span);
  } else {
    const range = rangesOf(scope, phrase)[index];
    if (range) await selectRange(range);
  }
  // Editors take the selection over from an event.
  await nextFrame();
  const plain = (text: string): string => squash(text).toLowerCase().replace(/[‘’]/g, "'");
  return plain(selectedText(Number.POSITIVE_INFINITY)) === plain(phrase);
}

function selectInField(field: TextField, [from, to]: [number, number]): void {
  field.focus();
  if (field.selectionStart !== null) {
    field.setSelectionRange(from, to);
    return;
  }
  // Email and number fields have no range to set.
  const selection = getSelection();
  selection?.modify("move", "backward", "documentboundary");
  for (let at = 0; at < to; at++) {
    selection?.modify(at < from ? "move" : "extend", "forward", "character");
  }
}

async function selectRange(range: Range): Promise<void> {
  const holder = holderOf(range);
  const editor =
    holder && isEditor(holder) && closest(holder, (at) => at.hasAttribute("contenteditable"));
  if (editor instanceof HTMLElement && focusedElement() !== editor) {
    editor.focus({ preventScroll: true });
    // On gaining the focus, an editor puts back the selection that it last had.
    await nextFrame();
  }
  holder?.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { startContainer, startOffset, endContainer, endOffset } = range;
  getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
}

/** What is selected, unless it is in a secret field. */
export function selectedText(limit = MAX_SELECTION): string {
  const focused = focusedElement();
  if (focused && isSecret(focused)) return "";
  return (getSelection()?.toString() ?? "").slice(0, limit);
}

/** An editor that draws its own text keeps its selection for as long as it has the focus. */
export function holdsSelection(node: number): boolean {
  const field = elementOf(node);
  return focusedElement() === field && (selectedText() !== "" || widgetOf(field) !== undefined);
}

/** The text of a field or an editor, with its spacing left out. Null once it has gone. */
export async function textOfField(node: number, afterFrame: boolean): Promise<string | null> {
  if (afterFrame) await nextFrame();
  const element = connected(node);
  if (!element) return null;
  return (isTextField(element) ? element.value : (element.textContent ?? "")).replace(/\s/g, "");
}
