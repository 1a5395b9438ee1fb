/** Gets the text of a PDF from the tab that shows it. */

import { Fault } from "../../errors/fault";
import type { PdfText } from "../../page/pdf";
import { within } from "../runtime/deadline";

/** No page is begun after this long. */
const PARSE_MS = 8000;
const PDF_MS = 12_000;

export interface PdfPage {
  heading: string;
  lines: string[];
}

/** Its pages. If some are missing, the last line says so. */
export async function pdfPages(tabId: number, documentId: string): Promise<PdfPage[]> {
  const text = await within(PDF_MS, parse({ tabId, documentIds: [documentId] }));
  if (text === undefined) {
    throw new Fault("TIMEOUT", "The PDF is still being fetched or parsed. Read it again later.");
  }
  if (typeof text === "string") {
    throw new Fault(
      "COMMAND_FAILED",
      `The PDF cannot be read: ${text}. Try a screenshot, or download it.`,
    );
  }
  const pages = text.pages.map((page, at) => {
    const lines = page
      .toWellFormed()
      .split("\n")
      .filter((line) => line.trim());
    return {
      heading: `Page ${at + 1}`,
      lines: lines.length > 0 ? lines : ["(no text; it may be a picture)"],
    };
  });
  const unread = text.pageCount - pages.length;
  if (unread > 0)
    pages.at(-1)?.lines.push(`(${unread} more pages were not read; another read may get further)`);
  return pages;
}

async function parse(target: chrome.scripting.InjectionTarget): Promise<PdfText | string> {
  const where = { target, injectImmediately: true };
  const func = (ms: number): Promise<PdfText | string> | null =>
    typeof globalThis.agenticTabsPdf === "function" ? globalThis.agenticTabsPdf(ms) : null;
  const ask = async (): Promise<PdfText | string | null | undefined> =>
    (await chrome.scripting.executeScript({ ...where, func, args: [PARSE_MS] }))[0]?.result;
  const known = await ask();
  if (known) return known;
  await chrome.scripting.executeScript({ ...where, files: ["pdf.js"] });
  return (await ask()) ?? "this browser cannot run the reader";
}
