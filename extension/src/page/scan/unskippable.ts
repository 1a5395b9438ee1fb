/** Finds what a skim must scan however far from the view its markup is. */

import { isFrame, shadowOf } from "../dom";
import { RuleSearch } from "./sheets";

const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], :popover-open";
/** Most of a large page is of these tags, which hold no shadow root. */
const PLAIN = "a, b, code, em, i, li, pre, span:not(:empty), strong, td, tr";
/** Where the style sheets cannot be read, nothing fixed is looked for inside these. */
const PROSE = "a, code, details, h1, h2, h3, h4, h5, h6, ol, p, pre, svg, table, ul";

const fixedRules = new RuleSearch("position", (value) => /fixed|var\(/.test(value));

/** Those elements, and all that holds one. */
export function unskippable(): Set<Element> {
  const holders = new Set<Element>();
  for (const element of [...opaque(), ...document.querySelectorAll(DIALOGS), ...fixed()]) {
    for (let at: Element | null = element; at && !holders.has(at); at = at.parentElement) {
      holders.add(at);
    }
  }
  return holders;
}

/** Frames and shadow hosts, into which no selector sees. */
function opaque(): Element[] {
  const mayBeClosed = (it: Element): boolean => it.localName.includes("-") || !it.firstChild;
  return [...document.querySelectorAll(`:not(${PLAIN})`)].filter(
    (it) => isFrame(it) || (mayBeClosed(it) ? shadowOf(it) : it.shadowRoot),
  );
}

/** Such as a banner whose markup is in the footer. */
function fixed(): Element[] {
  const { selector, isBlind } = fixedRules.in(document);
  const named = document.querySelectorAll(["[style*=fixed]", selector ?? []].flat().join());
  const candidates = [...named, ...(isBlind ? layoutBoxes() : [])];
  return candidates.filter((it) => getComputedStyle(it).position === "fixed");
}

function layoutBoxes(): Element[] {
  const boxes: Element[] = [document.documentElement];
  for (const box of boxes) {
    if (!box.firstElementChild || box.matches(PROSE)) continue;
    const { display, contentVisibility } = getComputedStyle(box);
    // Nothing fixed gets out of a box that is drawn only when in view.
    if (display === "none" || contentVisibility !== "visible") continue;
    for (const child of box.children) boxes.push(child);
  }
  return boxes;
}
