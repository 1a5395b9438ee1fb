/** Walks what the frame shows, once, and writes it down as lines of text and controls. */

import { clip, squash } from "../../text/strings";
import { childrenOf, isFrame, isShown, scannedShadowOf, shadowOf } from "../dom";
import { observe } from "../dom/activity";
import { frameIdOf } from "../dom/frames";
import { choicesIn, dropZoneName, isDivider, isRovingItem } from "./choices";
import { contextInside, scrollState } from "./context";
import {
  describe,
  disabledMark,
  impliedRole,
  isControlRole,
  isEditor,
  MAX_VALUE,
  roleOf,
} from "./controls";
import { type DrawnEditor, drawnEditors, emphasisOf, isBlankLine, withEmphasis } from "./editors";
import { formulaBeside, formulaOf } from "./formula";
import { findGenerated, generatedText, mayHaveGenerated } from "./generated";
import { abridged, HUGE, isHugeList } from "./huge";
import { isLooseIcon, isTitledIcon, isUnnamedDrawing } from "./icons";
import { Lines, type ScanContext } from "./lines";
import { scriptMarks } from "./marks";
import { contentOf, givenName, lastResortName } from "./names";
import * as probes from "./probes";
import { isSecret } from "./secrets";
import type { Shortcut } from "./shortcut";
import { type Filler, MAX_REPEATED, Spans } from "./spans";
import { isSaidIn, showsOwnText, unspokenLead } from "./unspoken";
import { placedRows, undrawnInGrid, undrawnInList } from "./virtual";

const MAX_DEPTH = 600;
const SKIPPED = new Set([
  "head",
  "script",
  "style",
  "noscript",
  "template",
  "datalist",
  "defs",
  "desc",
  "metadata",
  "symbol",
]);
/** Their children are not what they show. */
const OPAQUE = new Set(["input", "select", "textarea", "video", "audio", "canvas", "object"]);
/** Roles worth a line of their own when they have a name, or always for a dialog. */
const LANDMARKS = /^(alertdialog|dialog|form|grid|img|menu|navigation|radiogroup|region|table)$/;
const GRIDS = /^(grid|table|treegrid)$/;

export class Walk {
  readonly out = new Lines();
  readonly fields: Element[] = [];
  readonly #spans = new Spans();
  /** The items of lists that are clickable as a whole. */
  readonly #choices = new Set<Element>();
  readonly #editors = new Map<Element, DrawnEditor>();
  /** Elements whose text has been given already, such as those that draw an editor's value. */
  readonly #given = new Set<Element>();
  shortcut: Shortcut | undefined;
  hasFrame = false;
  cut = false;

  constructor(
    readonly within: Element | undefined,
    private readonly sought: string | true,
  ) {
    this.#findEditors(document);
  }

  visit(element: Element, outer: ScanContext): void {
    const tag = element.localName;
    if (SKIPPED.has(tag) || this.out.full) return;
    if (tag === "input" || tag === "textarea") this.fields.push(element);
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none") this.shortcut?.dependsOn?.(element, probes.visibility);
    if (display === "none" || this.#given.has(element)) return;
    const isUnspoken = element.ariaHidden === "true";
    if (isUnspoken && !showsOwnText(element, style)) {
      const math = formulaBeside(element);
      if (math && !isShown(math)) this.#formula(math, element, outer);
      return;
    }
    if (outer.depth > MAX_DEPTH) {
      this.cut = true;
      this.shortcut?.markVolatile?.();
      return;
    }
    const role = roleOf(element);
    const context = contextInside(outer, element, role, style, display);
    if (!context) return;
    if (element === this.within) context.inside = true;

    // A name passes over such an element's text, but a person does not.
    if (outer.muted && outer.said !== undefined && (isUnspoken || element.ariaLabel)) {
      context.muted = isSaidIn(outer.said, squash(element.textContent ?? ""));
    }
    const math =
      tag === "math" ? element : display === "inline" ? undefined : hiddenFormulaIn(element, style);
    if (math) {
      const isOwnLine = math.getAttribute("display") === "block" && !outer.row;
      this.#separate(isOwnLine, false);
      if (style.visibility === "visible") this.#formula(math, element, context);
      this.#separate(isOwnLine, false);
      return;
    }

    const inline = display === "inline" || display === "contents";
    const flows = inline || display.startsWith("inline");
    const breaks =
      !outer.muted &&
      !outer.heading &&
      (role === "row" || !outer.row) &&
      (tag === "br" ||
        context.alert !== outer.alert ||
        !(flows || isSideBySideLeaf(element, outer) || isSpokenOnly(element, style)));
    // The boxes inside a link must not part it from the rest of its word.
    const hasEdge = tag === "br" || !(inline || (flows && outer.muted && context.muted));

    this.#separate(breaks, hasEdge);
    if (role === "listitem") this.out.marker = markerOf(element, style);
    const isCell = context.row && /^(cell|gridcell|columnheader|rowheader)$/.test(role ?? "");
    const fillers = isCell ? this.#spans.around(element) : undefined;
    if (fillers) this.#fill(fillers.before, element, outer);
    const visible = style.visibility === "visible" && !context.clipped;
    if (!visible || context.floats || context.transparent !== outer.transparent)
      this.shortcut?.dependsOn?.(element, probes.visibility);
    if (visible && outer.editing && !outer.muted && isBlankLine(element))
      this.out.blank(element, context);
    if (!visible || this.#present(element, role, outer, context)) {
      const withText = visible && !context.muted && !context.transparent;
      const marks = withText
        ? (scriptMarks(element, style) ?? (outer.editing ? emphasisOf(element) : undefined))
        : undefined;
      const isStyled = withText && mayHaveGenerated(element);
      if (marks) this.out.text(marks[0], element, context);
      if (isStyled) this.out.text(generatedText(element, "::before"), element, context);
      this.#children(element, context, withText);
      if (isStyled) this.out.text(generatedText(element, "::after"), element, context);
      if (marks) this.out.text(marks[1], element, context);
    }
    if (fillers) {
      this.out.endCell(element, context);
      this.#fill(fillers.after, element, outer);
    }
    if (role === "listitem") this.out.marker = "";
    if (visible && role && GRIDS.test(role)) this.#undrawn(undrawnInGrid(element), element, outer);
    this.#separate(breaks, hasEdge);
    this.out.rise(outer.depth);
  }

  #findEditors(root: Document | ShadowRoot): void {
    for (const [input, editor] of drawnEditors(root)) {
      this.#editors.set(input, editor);
      for (const layer of editor.layers) this.#given.add(layer);
    }
  }

  #formula(math: Element, shown: Element, context: ScanContext): void {
    if (!context.muted && !context.transparent) this.out.text(formulaOf(math), shown, context);
  }

  #undrawn(count: number | string | undefined, list: Element, context: ScanContext): void {
    if (count)
      this.out.note(`${count} more rows are not drawn; collect gets them all`, list, context);
  }

  #fill(fillers: Filler[], cell: Element, row: ScanContext): void {
    for (const above of fillers) {
      const text = above && isShown(above) ? clip(contentOf(above).text, MAX_REPEATED) : "";
      this.out.endCell(cell.parentElement ?? cell, row, text);
    }
  }

  #separate(breaks: boolean, hasEdge: boolean): void {
    if (breaks) this.out.break();
    else if (hasEdge) this.out.edge();
  }

  /** Writes the element's own part, if it has one. Returns whether to go on to its children. */
  #present(
    element: Element,
    role: string | undefined,
    outer: ScanContext,
    context: ScanContext,
  ): boolean {
    if (isFrame(element)) {
      this.#frame(element, context);
      return false;
    }
    if (isControlRole(role)) {
      // A tab that wraps a link of the same name is one thing.
      const isEcho = role === "link" && outer.muted && element.parentElement?.role === "tab";
      return isEcho || this.#control(element, element, role, context);
    }
    if (element instanceof HTMLLabelElement && element.control) {
      const { control } = element;
      // A styled label often stands in for a checkbox or file input that is not drawn.
      if (!isShown(control)) return this.#control(element, control, roleOf(control), context);
      const { text } = contentOf(element);
      context.said = givenName(control);
      context.muted ||= !text.includes(" ", MAX_VALUE / 2) && isSaidIn(context.said, text);
      return true;
    }
    if (!context.transparent && isTitledIcon(element)) {
      return this.#control(element, element, "icon", context);
    }
    if (!outer.muted && !context.transparent && isUnnamedDrawing(element)) {
      this.out.note("a canvas; screenshot shows it", element, context);
    }
    const scrolled = context.scrolls ? scrollState(element) : undefined;
    if (!outer.muted && !context.transparent) {
      const implied = this.#impliedRole(element, outer, context);
      if (implied && !scrolled) return this.#control(element, element, implied, context);
      const bare = isBare(element);
      const isPicture = bare || (element.localName === "svg" && !element.textContent?.trim());
      if (isPicture && outer.said === undefined && !givenName(element) && isLooseIcon(element)) {
        return this.#control(element, element, "icon", context);
      }
      const zone = bare ? dropZoneName(element) : undefined;
      if (zone !== undefined) {
        this.out.element({ role: "dropzone", text: zone, control: true }, element, context);
      }
    }
    const landmark = role && LANDMARKS.test(role) && !outer.muted ? role : undefined;
    const text = landmark || scrolled ? clip(givenName(element), MAX_VALUE) : "";
    if (scrolled) {
      const pane = { role: landmark ?? "pane", text, control: true, state: scrolled } as const;
      this.out.element(pane, element, context);
    } else if (landmark && !context.transparent && (text || landmark.endsWith("dialog"))) {
      this.out.element({ role: landmark, text }, element, context);
    }
    if (scrolled || (landmark && landmark !== "img" && !context.row)) this.out.break();
    return !OPAQUE.has(element.localName);
  }

  #impliedRole(element: Element, outer: ScanContext, context: ScanContext): string | undefined {
    const isChoice = this.#choices.has(element);
    const role =
      impliedRole(element, context.cursor === outer.cursor ? "" : context.cursor) ??
      (isChoice || (outer.listed && isRovingItem(element)) ? "clickable" : undefined);
    if (!role || wrapsControl(element) || isDivider(element)) return undefined;
    const choices = role === "clickable" && !isChoice ? choicesIn(element) : [];
    for (const choice of choices) this.#choices.add(choice);
    return choices.length > 0 && !givenName(element) ? undefined : role;
  }

  #control(
    shown: Element,
    control: Element,
    role: string | undefined,
    context: ScanContext,
  ): boolean {
    const opaque = OPAQUE.has(shown.localName);
    const content = opaque ? { text: "", complex: false } : contentOf(shown);
    // A clickable table row keeps its cells.
    content.complex ||= shown.localName === "tr" || shown.role === "row";
    const description = describe(control, role ?? "button", content);
    const drawn = isSecret(shown) ? undefined : this.#editors.get(shown);
    if (drawn) this.shortcut?.markVolatile?.();
    if (opaque || control !== shown || control.hasAttribute("aria-labelledby"))
      this.shortcut?.dependsOn?.(control, probes.description);
    const isRich = !drawn && role === "textbox" && isEditor(shown);
    const value = drawn?.text ?? description.value ?? "";
    const isLong = value.length > MAX_VALUE;
    if (value)
      description.value = isRich && !isLong ? withEmphasis(shown, value) : clip(value, MAX_VALUE);
    if (isLong && (opaque || drawn || isRich)) description.follows = true;
    const lead =
      isRich || drawn || context.transparent ? undefined : unspokenLead(shown, description.text);
    if (lead) {
      this.out.text(`${lead.textContent} `, lead, context);
      this.#given.add(lead);
    }
    this.out.element(description, shown, context);

    const asLines = { ...context, preformatted: true };
    for (const line of isLong && (opaque || drawn) ? value.trimEnd().split("\n") : []) {
      if (line.trim()) this.out.text(`\n${line}\n`, shown, asLines);
      else this.out.blank(shown, context);
    }
    if (isLong && isRich) this.out.break();
    if (drawn?.undrawn)
      this.out.note(`${drawn.undrawn} more lines are not drawn; scroll for them`, shown, context);
    if (shown === this.within && shown instanceof HTMLSelectElement) {
      const labels = [...shown.options].map(
        (option) => `\n- ${squash(option.label)}${disabledMark(option)}`,
      );
      this.out.text(labels.join(""), shown, asLines);
    }
    if (isRich) {
      context.muted = !isLong;
      context.editing = true;
    } else if (!context.editing || !context.muted) {
      context.said = value ? `${description.text} ${value}` : description.text;
      // A tab's close button makes it complex, yet its name is all of its text.
      context.muted = isSaidIn(context.said, content.text) && (!content.complex || role === "tab");
      const isExcerpt = content.complex && !context.muted && !value && !givenName(control);
      if (isExcerpt && content.text) description.excerpt = true;
    }
    return !opaque && !drawn;
  }

  #frame(frame: HTMLIFrameElement, context: ScanContext): void {
    this.hasFrame = true;
    this.shortcut?.markVolatile?.();
    if (frame.clientWidth < 2 || frame.clientHeight < 2) return;
    const text = clip(givenName(frame) || lastResortName(frame), MAX_VALUE);
    this.out.break();
    this.out.element({ role: "iframe", text }, frame, context);
    const line = this.out.lines.at(-1);
    if (line) line.child = frameIdOf(frame);
    this.out.break();
  }

  #children(element: Element, context: ScanContext, withText: boolean): void {
    const shadow = scannedShadowOf(element);
    if (shadow) {
      this.shortcut?.markVolatile?.();
      observe(shadow);
      findGenerated(shadow);
      this.#findEditors(shadow);
    }
    const placed = shadow ? undefined : placedRows(element);
    if (placed) {
      for (const row of placed) this.visit(row, context);
      if (withText && !context.row && !element.closest("[aria-rowcount]")) {
        this.#undrawn(undrawnInList(element, placed), element, context);
      }
      return;
    }
    const folded = element instanceof HTMLDetailsElement && !element.open;
    const children = childrenOf(element, shadow);
    if (
      children.length > HUGE &&
      !shadow &&
      !folded &&
      this.sought !== true &&
      isHugeList(element)
    ) {
      this.shortcut?.markVolatile?.();
      for (const row of abridged(element, this.sought)) {
        if (typeof row !== "number") this.visit(row, context);
        else
          this.out.note(
            `${row} rows are left out; a query or collect reaches them`,
            element,
            context,
          );
      }
      return;
    }
    for (const child of children) {
      if (child instanceof Element) {
        if (folded && child.localName !== "summary") continue;
        if (this.shortcut) this.shortcut.take(child, context, () => this.visit(child, context));
        else this.visit(child, context);
      } else if (withText && !folded && child instanceof Text) {
        this.out.text(child.data, element, context, child);
      }
    }
  }
}

/** KaTeX and MathJax keep a formula's MathML in a box that is out of the sentence's flow. */
function hiddenFormulaIn(box: Element, style: CSSStyleDeclaration): Element | undefined {
  const inner = box.firstElementChild;
  return inner?.localName === "math" &&
    box.childElementCount === 1 &&
    style.position === "absolute" &&
    box.clientWidth <= 1
    ? inner
    : undefined;
}

/** Flex items compute as blocks, yet a plain one reads best on its neighbours' line. */
function isSideBySideLeaf(element: Element, outer: ScanContext): boolean {
  if (!outer.sideBySide || /^h\d$/.test(element.localName)) return false;
  return element.childElementCount === 0 || element.matches("a, button, label, select");
}

/** Words for a screen reader are out of the flow, yet belong to the sentence around them. */
function isSpokenOnly(element: Element, style: CSSStyleDeclaration): boolean {
  return element.localName === "span" && style.position === "absolute" && element.clientWidth <= 1;
}

/** Whether it has no content, not even in a shadow root. */
function isBare(element: Element): boolean {
  if (element.firstElementChild || OPAQUE.has(element.localName)) return false;
  return !element.textContent?.trim() && !scannedShadowOf(element);
}

/** A component that only wraps a real control needs no ref of its own. */
function wrapsControl(element: Element): boolean {
  const inner = (shadowOf(element) ?? element).querySelector("a[href], button, input, [role]");
  if (!inner || !isControlRole(roleOf(inner)) || !isShown(inner)) return false;
  const { text } = contentOf(element);
  return text === contentOf(inner).text || text === givenName(inner);
}

function markerOf(item: Element, style: CSSStyleDeclaration): string {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || style.listStyleType === "none") return "- ";
  return `${list.start + Array.prototype.indexOf.call(list.children, item)}. `;
}
