/** Reads and changes an editor that draws its own text and keeps its own selection. */

import { squash } from "../../text/strings";
import { elementAt } from "../dom";
import { nextFrame } from "../dom/clock";
import { connected, Detached, elementOf } from "../dom/nodes";
import { holderOf, rangesOf, spansOf } from "../dom/phrases";
import { editContextOf, widgetOf } from "../dom/widgets";
import type { Point } from "../scan/model";

const CLIPBOARD_EVENT = { bubbles: true, cancelable: true, composed: true };

/** For an editor that leaves "select all" and "go to the end" to its `EditContext`. */
export async function placeEditorCaret(
  node: number,
  caret: "all" | "start" | "end",
): Promise<void> {
  await nextFrame();
  const context = editContextOf(elementOf(node));
  if (!context || (caret === "all" && context.selectionStart !== context.selectionEnd)) return;
  const { length } = context.text;
  context.updateSelection(caret === "end" ? length : 0, caret === "start" ? 0 : length);
}

/** Pasted text is not indented or given closing brackets, as typed text is. Says if it was taken. */
export function offerPaste(node: number, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  // Without a list of files, Monaco asks to read the person's clipboard for one. It would take an
  // empty list for the root folder, so this one holds a comment.
  clipboardData.setData("text/uri-list", "#");
  const init = { ...CLIPBOARD_EVENT, clipboardData };
  return !elementOf(node).dispatchEvent(new ClipboardEvent("paste", init));
}

/** Whether the widget shows the last line of the text. It may draw only the lines in view. */
export async function editorShows(node: number, text: string): Promise<boolean> {
  const line = squash(text.trim().split("\n").at(-1) ?? "");
  const shows = (): boolean => {
    const input = connected(node);
    return squash((input && widgetOf(input)?.textContent) ?? "").includes(line);
  };
  for (let frames = 0; frames < 3 && !shows(); frames++) await nextFrame();
  return shows();
}

/** What the widget draws, with its spacing left out. */
export function drawnText(node: number): string {
  return (widgetOf(elementOf(node))?.textContent ?? "").replace(/\s/g, "");
}

/** What the editor has selected. The event is not trusted, so the clipboard stays as it is. */
export async function editorSelection(node: number): Promise<string> {
  await nextFrame();
  const input = elementOf(node);
  const clipboardData = new DataTransfer();
  input.dispatchEvent(new ClipboardEvent("copy", { ...CLIPBOARD_EVENT, clipboardData }));
  const copied = clipboardData.getData("text/plain");
  if (copied) return copied;
  const context = editContextOf(input);
  if (context) return context.text.slice(context.selectionStart, context.selectionEnd);
  if (!(input instanceof HTMLTextAreaElement)) return "";
  return input.value.slice(input.selectionStart, input.selectionEnd);
}

/** How often the phrase occurs in the editor's selection. */
export async function countInEditor(node: number, phrase: string): Promise<number> {
  return spansOf(await editorSelection(node), phrase).length;
}

/** For each place where the phrase is drawn in sight, the points just inside its two ends. */
export async function drawnPhrases(node: number, phrase: string): Promise<[Point, Point][]> {
  await nextFrame();
  const widget = widgetOf(elementOf(node));
  if (!widget) throw new Detached();
  const isInSight = ({ x, y }: Point): boolean => widget.contains(elementAt(x, y) ?? null);
  return rangesOf(widget, phrase).flatMap((range) => {
    const boxes = [...range.getClientRects()].filter(({ width }) => width > 0);
    const [first, last] = [boxes[0], boxes.at(-1)];
    if (!first || !last || !holderOf(range)?.checkVisibility()) return [];
    const ends: [Point, Point] = [
      { x: first.left + 1, y: first.top + first.height / 2 },
      { x: last.right - 1, y: last.top + last.height / 2 },
    ];
    return ends.every(isInSight) ? [ends] : [];
  });
}

/** For an editor that leaves its selection to its `EditContext`. Says if the phrase is there. */
export function selectInContext(node: number, phrase: string, index: number): boolean {
  const context = editContextOf(elementOf(node));
  const span = context && spansOf(context.text, phrase)[index];
  if (span) context.updateSelection(...span);
  return span !== undefined;
}
