/** What editors show: the emphasis in rich text, and the text that a code editor draws itself. */

import { isShown } from "../dom";
import { editContextOf, widgetOf } from "../dom/widgets";
import type { Marks } from "./marks";
import { placedRows, undrawnInList } from "./virtual";

const INPUTS = "textarea, [role=textbox]";
const EMPHASIS = "b, strong, i, em, [style*=font-weight], [style*=font-style]";

/** By tag or inline style only, since a code editor's classes colour its syntax. */
export function emphasisOf(element: Element): Marks | undefined {
  if (!element.matches(EMPHASIS) || !element.parentElement || !element.textContent?.trim())
    return undefined;
  const [own, outer] = [getComputedStyle(element), getComputedStyle(element.parentElement)];
  const bold = Number(own.fontWeight) >= 600 && Number(outer.fontWeight) < 600;
  const italic = own.fontStyle === "italic" && outer.fontStyle !== "italic";
  const mark = (bold ? "**" : "") + (italic ? "*" : "");
  return mark ? [mark, mark] : undefined;
}

/** Puts the marks of emphasis into an editor's plain text. */
export function withEmphasis(editor: Element, plain: string): string {
  if (!editor.querySelector(EMPHASIS)) return plain;
  let [marked, at, opening] = ["", 0, ""];
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      for (const word of node.data.match(/\S+/g) ?? []) {
        const start = plain.indexOf(word, at);
        // A word that is hidden is not in the text.
        if (start < 0 || plain.slice(at, start).trim()) continue;
        marked += plain.slice(at, start) + opening + word;
        [at, opening] = [start + word.length, ""];
      }
    }
    const marks = node instanceof Element && node !== editor ? emphasisOf(node) : undefined;
    if (marks) opening += marks[0];
    node.childNodes.forEach(visit);
    if (marks && opening) opening = opening.slice(0, -marks[0].length);
    else if (marks) marked += marks[1];
  };
  visit(editor);
  return marked + plain.slice(at);
}

/** An editor props an empty line open with a break. */
export function isBlankLine({
  localName,
  parentElement,
  previousSibling,
  nextSibling,
}: Element): boolean {
  return (
    localName === "br" && parentElement?.localName === "div" && !previousSibling && !nextSibling
  );
}

export interface DrawnEditor {
  text: string;
  /** How many more lines it has, if it draws only some. */
  undrawn?: string;
  /** The elements that draw the text, its line numbers and its cursor. */
  layers: Element[];
}

/** By its input, each editor or terminal of this tree whose input does not hold its text. */
export function drawnEditors(root: Document | ShadowRoot): [Element, DrawnEditor][] {
  return [...root.querySelectorAll(INPUTS)].flatMap((input): [Element, DrawnEditor][] => {
    const widget = input.ariaHidden === "true" ? undefined : widgetOf(input);
    if (!widget || widget === document.body) return [];
    const held = editContextOf(input)?.text ?? "";
    if (widget === input) return held ? [[input, { text: held, layers: [...input.children] }]] : [];
    const layers = [...widget.querySelectorAll("[aria-hidden=true]")].filter(
      (layer) => isShown(layer) && !layer.contains(input),
    );
    const [best] = layers
      .map((layer) => drawnIn(layer, widget))
      .sort((a, b) => weightOf(b.text) - weightOf(a.text));
    if (held.length > (best?.text.length ?? 0)) return [[input, { text: held, layers }]];
    return best?.text ? [[input, { ...best, layers }]] : [];
  });
}

/** A column of line numbers is not the text, however long it is. */
function weightOf(text: string): number {
  return text.replace(/[\d\s]/g, "").length;
}

function drawnIn(layer: Element, widget: Element): Omit<DrawnEditor, "layers"> {
  const placed = placedRows(layer);
  const isLines = layer.firstElementChild?.localName === "div";
  const lines = (placed ?? (isLines ? [...layer.children] : [layer])).map((line) =>
    // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn is wanted
    line instanceof HTMLElement ? line.innerText.replaceAll("\u00a0", " ").trimEnd() : "",
  );
  const isPartial = placed && !isAllDrawn(placed, layer, widget);
  return {
    text: lines.join("\n").trimEnd(),
    undrawn: isPartial ? undrawnInList(layer, placed) : undefined,
  };
}

/** An editor keeps room to scroll past its last line, which is no sign of more lines. */
function isAllDrawn(lines: Element[], layer: Element, widget: Element): boolean {
  const [first, last] = [lines[0], lines.at(-1)].map((line) => line?.getBoundingClientRect());
  if (!first || !last) return true;
  const isAtStart = first.top - layer.getBoundingClientRect().top < first.height;
  return isAtStart && last.bottom + last.height < widget.getBoundingClientRect().bottom;
}
