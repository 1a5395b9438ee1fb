/** Looks up an adapter's selectors. What they mean is the hub's business. */

import type { Cell, Lookup, QueryResult } from "../../generated/protocol";
import { head, squash } from "../../text/strings";

const MAX_MATCHES = 200;
const MAX_CELL_CHARS = 20_000;
const MAX_CHARS = 1_000_000;

export function problemWith(selector: string | null): string | undefined {
  try {
    document.createDocumentFragment().querySelector(selector ?? "*");
    return undefined;
  } catch {
    return `${JSON.stringify(selector)} is not a CSS selector.`;
  }
}

/** What was found, or what is wrong with a selector. */
export function query(lookups: Lookup[]): QueryResult | string {
  const selectors = lookups.flatMap(({ each, cells }) => [each, ...cells.map(({ css }) => css)]);
  const problem = selectors.map(problemWith).find(Boolean);
  if (problem) return problem;

  // Only a frame of the same origin gives its document, so the site rules hold.
  const frames = [...document.querySelectorAll("iframe")].flatMap((f) => f.contentDocument ?? []);
  const page = [document, ...frames];
  let room = MAX_CHARS;
  const read = (element: Element, { extract }: Cell): string[] => {
    if (extract === "presence") return [""];
    // biome-ignore lint/performance/useDomNodeTextContent: only what the person sees is wanted
    const shown = (): string => (element as HTMLElement).innerText ?? element.textContent;
    const text = extract === "text" ? shown() : element.getAttribute(extract.attribute);
    if (text === null) return [];
    const kept = head(squash(text), Math.min(MAX_CELL_CHARS, room));
    room -= kept.length;
    return [kept];
  };
  const found = lookups.map(({ each, cells }) => {
    const rows = each ? matches(page, each).filter((row) => row.checkVisibility()) : [undefined];
    return rows.map((row) => ({
      cells: cells.map((cell) => {
        const elements = cell.css ? matches(row ? [row] : page, cell.css) : row ? [row] : [];
        return elements.flatMap((element) => read(element, cell));
      }),
    }));
  });
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return { url: location.href, title: document.title, status: arrival?.responseStatus ?? 0, found };
}

function matches(roots: ParentNode[], selector: string): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]).slice(0, MAX_MATCHES);
}
