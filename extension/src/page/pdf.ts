/** Injected into a tab that shows a PDF. Parsing it there keeps a slow file from holding up the worker. */

import { getDocument, type PDFDocumentProxy } from "unpdf/pdfjs";

const MAX_BYTES = 50 << 20;
const MAX_CHARS = 4_000_000;

export interface PdfText {
  /** The text of the first pages: all of them, unless time or room ran out. */
  pages: string[];
  pageCount: number;
}

declare global {
  /** Gives the text, or why there is none. */
  var agenticTabsPdf: ((ms: number) => Promise<PdfText | string>) | undefined;
}

class Unreadable extends Error {}

let opened: Promise<PDFDocumentProxy> | undefined;
/** Kept, so that a later call goes on where time ran out. */
const pages: string[] = [];

/** The viewer keeps the file to itself, so it is fetched again, from the cache if it is there. */
async function download(): Promise<Uint8Array> {
  const response = await fetch(location.href, { cache: "force-cache", redirect: "error" });
  if (!response.ok || !response.body) throw new Unreadable(`its site answered ${response.status}`);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      size += chunk.length;
      if (size > MAX_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body.pipeThrough(limit)).arrayBuffer().catch(() => {
    throw new Unreadable(
      size > MAX_BYTES ? `it is over ${MAX_BYTES >> 20} MiB` : "its download broke off",
    );
  });
  return new Uint8Array(bytes);
}

async function textOf(pdf: PDFDocumentProxy, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  page.cleanup();
  return items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
}

async function read(ms: number): Promise<PdfText | string> {
  const deadline = performance.now() + ms;
  try {
    opened ??= download().then(
      (data) => getDocument({ data, disableFontFace: true, useWasm: false, verbosity: 0 }).promise,
    );
    const pdf = await opened;
    let chars = pages.reduce((sum, page) => sum + page.length, 0);
    while (pages.length < pdf.numPages && chars < MAX_CHARS) {
      const at = pages.length;
      const text = await textOf(pdf, at + 1).catch(() => "(this page is damaged)");
      pages[at] = text.slice(0, MAX_CHARS - chars);
      chars += text.length;
      if (performance.now() > deadline) break;
    }
    return { pages, pageCount: pdf.numPages };
  } catch (error) {
    opened = undefined;
    if (error instanceof Unreadable) return error.message;
    if (error instanceof TypeError) return "it could not be fetched again";
    return error instanceof Error && error.name === "PasswordException"
      ? "it needs a password"
      : "it is damaged";
  }
}

globalThis.agenticTabsPdf = read;
