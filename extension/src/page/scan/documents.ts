/** Documents that the browser shows in a viewer of its own. */

import { head } from "../../text/strings";
import { nodeOf } from "../dom/nodes";
import { MAX_CHARS } from "./lines";
import type { Line, Scan } from "./model";
import { LONG_LINE, MAX_LINE } from "./sentences";

/** The scan of a PDF or of JSON, or nothing for any other document. */
export function scanViewer(): Scan | undefined {
  if (document.contentType === "application/pdf") {
    const part = {
      node: nodeOf(document.documentElement),
      join: 0,
      text: "(a PDF; read gives its text)",
    };
    return { lines: [{ parts: [part] }], secrets: [], cut: false, pdf: true };
  }
  const source = document.contentType.endsWith("json") && document.querySelector("body > pre");
  if (!source) return undefined;
  const [text, node] = [source.textContent ?? "", nodeOf(source)];
  const lines = head(text, MAX_CHARS)
    .split(/\r?\n/)
    .flatMap((line) =>
      piecesOf(line).map(
        (piece, at): Line => ({
          parts: [{ node, join: 0, text: piece }],
          continues: at > 0 || undefined,
        }),
      ),
    );
  return { lines, secrets: [], cut: text.length > MAX_CHARS };
}

/** Pieces small enough to rank and page, which end after a record or a field where they can. */
function piecesOf(line: string): string[] {
  const pieces: string[] = [];
  for (let at = 0; at < line.length; ) {
    let piece = head(line.slice(at, at + MAX_LINE + 1), MAX_LINE);
    if (piece.length > LONG_LINE) {
      const ends = ["},", '",', ",", " "].map(
        (end) => piece.lastIndexOf(end, LONG_LINE) + end.length,
      );
      piece = piece.slice(
        0,
        ends.find((end) => end > LONG_LINE / 4),
      );
    }
    pieces.push(piece);
    at += piece.length;
  }
  return pieces;
}
