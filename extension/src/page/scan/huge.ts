/** Picks the rows that matter from a list so long that scanning it all would take many seconds. */

export const HUGE = 10_000;
/** The most plain text that a frame gives. */
export const MAX_TEXT_CHARS = 1_000_000;
/** How much of a huge list that text has, unless more is asked for. */
export const LIST_CHARS = 40_000;
const FIRST = 300;
const LAST = 50;
const IN_VIEW = 200;
const MAX_SOUGHT = 500;
const MAX_REMEMBERED = 2000;

/** Rows that were looked for. They stay in later scans, so that their refs keep working. */
const remembered = new WeakMap<Element, Set<Element>>();

/** Whether it holds nothing but a huge number of rows, as opposed to the tokens of a source file. */
export function isHugeList(element: Element): boolean {
  const first = element.firstElementChild;
  if (!first || element.childElementCount <= HUGE) return false;
  return (
    first.matches("tr, li, div, [role]") && first.localName === element.lastElementChild?.localName
  );
}

/** The rows at both ends, those in view and those with the sought words. A number is a gap. */
export function abridged(list: Element, sought: string): (Element | number)[] {
  const rows: Element[] = [];
  for (let row = list.firstElementChild; row; row = row.nextElementSibling) rows.push(row);
  const earlier = [...(remembered.get(list) ?? [])].slice(-MAX_REMEMBERED);
  const wanted = new Set([...earlier, ...rowsWith(rows, sought)]);
  remembered.set(list, wanted);
  const view = firstInView(rows);
  const picked: (Element | number)[] = [];
  let gap = 0;
  rows.forEach((row, at) => {
    const isNear = at < FIRST || at >= rows.length - LAST || (at >= view && at < view + IN_VIEW);
    if (isNear || wanted.has(row)) {
      picked.push(...(gap > 0 ? [gap] : []), row);
      gap = 0;
    } else gap++;
  });
  return picked;
}

function firstInView(rows: Element[]): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows[middle]?.getBoundingClientRect().bottom ?? 0) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The rarest words first, since a word that most rows have picks out none. */
function rowsWith(rows: Element[], sought: string): Element[] {
  const words = [...new Set(sought.toLowerCase().match(/[\p{L}\d]+/gu))].slice(0, 12);
  if (words.length === 0) return [];
  const texts = rows.map((row) => row.textContent?.toLowerCase() ?? "");
  return [sought.toLowerCase().trim(), ...words]
    .map((word) => rows.filter((_, at) => texts[at]?.includes(word)))
    .filter(({ length }) => length < rows.length / 2)
    .sort((a, b) => a.length - b.length)
    .flat()
    .slice(0, MAX_SOUGHT);
}
