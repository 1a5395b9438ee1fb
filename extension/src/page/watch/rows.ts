/** Tells the rows of a list, each of which a monitor reports as one line. It works on the inert copy. */

import { BLOCK } from "../scan/visible";

/** Anything longer is a post or a section. */
const MAX_ROW_CHARS = 400;
const DECLARED = "li, tr, [role=listitem], [role=row], [role=option]";

export function isRow(element: Element): boolean {
  const isSideBySide = element.getAttribute(BLOCK) === "flex-row";
  if (!element.firstElementChild || !(isSideBySide || isItem(element))) return false;
  if ((element.textContent ?? "").replace(/\s+/g, " ").length > MAX_ROW_CHARS) return false;
  return ![...element.querySelectorAll(`[${BLOCK}]`)].some(isItem);
}

/** Whether it says that it is a row, or is stacked with others of its make. */
function isItem(element: Element): boolean {
  if (element.matches(DECLARED)) return true;
  const kind = element.classList[0];
  if (!kind || !element.firstElementChild || element.getAttribute(BLOCK) === "table-cell")
    return false;
  if (element.parentElement?.getAttribute(BLOCK) === "flex-row") return false;
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && other.classList[0] === kind,
  );
}
