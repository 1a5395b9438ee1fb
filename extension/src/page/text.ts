/** Injected to read a page: an article without its surroundings, or else all that is visible, main content first. */

import { isProbablyReaderable, Readability } from "@mozilla/readability";
import { resetGenerated } from "./scan/generated";
import { LIST_CHARS, MAX_TEXT_CHARS } from "./scan/huge";
import { putMainFirst } from "./scan/landmarks";
import { type Allowance, copyVisible, textOf } from "./scan/visible";

/** Readability takes seconds on pages larger than this. */
const MAX_ARTICLE_ELEMENTS = 8000;
const MAX_HEADINGS = 5000;
const MAX_HEADING_CHARS = 300;
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const SURROUNDINGS = "nav, aside, footer, [role=navigation], [role=complementary]";

export interface FrameContent {
  url: string;
  text: string;
  /** The lines of the text that are headings. */
  headings: string[];
  /** The page is not an article, and has frames that may hold more of its text. */
  hasFrames: boolean;
  /** Rows of a huge list were left out. */
  abridged?: boolean;
  /** The frame shows a PDF, whose text is not here. */
  pdf?: boolean;
}

declare global {
  /** Set by the worker for one reading, when the start of a huge list will not do. */
  var agenticTabsWantsAll: boolean | undefined;
}

export default function read(): FrameContent | null {
  const isTop = window === window.top;
  if (!isTop && (innerWidth < 50 || innerHeight < 20)) return null;
  const copy = document.implementation.createHTMLDocument(document.title);
  const allowance: Allowance = {
    chars: globalThis.agenticTabsWantsAll === true ? MAX_TEXT_CHARS : LIST_CHARS,
  };
  globalThis.agenticTabsWantsAll = false;
  resetGenerated();
  if (document.body) copyVisible(document.body, copy.body, allowance);

  const { main, notices } = putMainFirst(copy.body);
  // A long notice would be taken for the article.
  for (const notice of notices) notice.remove();
  const article = articleOf(copy, main);
  const parts = [article ?? textOf(copy.body), ...notices.map(textOf)];
  const pdf = document.contentType === "application/pdf";
  const headings = [...copy.querySelectorAll(HEADINGS)].slice(0, MAX_HEADINGS);
  return {
    url: /^https?:/.test(location.protocol) ? location.href : origin,
    text: parts.filter(Boolean).join("\n").slice(0, MAX_TEXT_CHARS),
    headings: headings.map(textOf).filter(({ length }) => length <= MAX_HEADING_CHARS),
    hasFrames: article === undefined && window.length > 0 && !pdf,
    abridged: allowance.exceeded && allowance.chars === LIST_CHARS,
    pdf,
  };
}

function articleOf(page: Document, main: Element[]): string | undefined {
  if (page.querySelectorAll("*").length > MAX_ARTICLE_ELEMENTS || !isProbablyReaderable(page)) {
    return undefined;
  }
  const core = page.cloneNode(true) as Document;
  for (const part of core.querySelectorAll(SURROUNDINGS)) part.remove();
  const whole = textOf(core.body);
  const article = new Readability(core, { serializer: (node: Node): Node => node }).parse();
  const text = article?.content ? textOf(article.content) : "";
  // An app with one long paragraph is not an article, and would lose the rest of its text.
  if (text.length * 2 < whole.length) return undefined;
  // Nor is long text beside the main content.
  return text.includes(longestLine(main.map(textOf).join("\n"))) ? text : undefined;
}

function longestLine(text: string): string {
  return text.split("\n").reduce((best, line) => (line.length > best.length ? line : best));
}
