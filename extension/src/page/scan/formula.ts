/** Writes MathML on one line: as its TeX if the page gives that, else as `1/2`, `10^3` or `√49`. */

import { squash } from "../../text/strings";

const UNSHOWN = /^(annotation|annotation-xml|mphantom|mprescripts|none)$/;
/** Function application and the other operators that are not drawn. */
const INVISIBLE = /[\u2061-\u2064]/g;

export function formulaOf(math: Element): string {
  const tex =
    math.querySelector('annotation[encoding="application/x-tex"]')?.textContent ??
    math.getAttribute("alttext");
  return squash(tex?.replace(/^\{\\(?:display|text)style (.*)\}$/s, "$1") || written(math));
}

function written(element: Element): string {
  if (UNSHOWN.test(element.localName)) return "";
  if (!element.firstElementChild) return (element.textContent ?? "").replace(INVISIBLE, "").trim();
  const parts = [...element.children].map(written);
  const [first = "", second = "", third = ""] = parts.map(grouped);
  switch (element.localName) {
    case "mfrac":
      // The whole number of "2 1/2" must not join the numerator.
      return `${element.previousElementSibling?.localName === "mn" ? " " : ""}${first}/${second}`;
    case "msup":
    case "mover":
      return `${first}^${second}`;
    case "msub":
    case "munder":
      return `${first}_${second}`;
    case "msubsup":
    case "munderover":
      return `${first}_${second}^${third} `;
    case "msqrt":
      return `√${grouped(parts.join(""))}`;
    case "mroot":
      return `${first}^(1/${second})`;
    case "mtable":
      return `[${parts.join("; ")}]`;
    case "mtr":
      return parts.join(", ");
    default:
      return parts.reduce((all, part) => all + (runsOn(all, part) ? " " : "") + part, "");
  }
}

/** Whether what follows would be taken for more of an exponent, a denominator or a word. */
function runsOn(before: string, next: string): boolean {
  if (!/^[\p{L}\d]/u.test(next)) return false;
  return (
    /[/^_√][\p{L}\d.]+$|\p{L}{2}$/u.test(before) ||
    (/\p{L}$/u.test(before) && /^\p{L}{2}/u.test(next))
  );
}

function grouped(part: string): string {
  return /^(?:[\d.,]*|\p{L}+|.|\([^()]*\))$/u.test(part) ? part : `(${part})`;
}

/** The formula that this element only draws, as KaTeX, MathJax and Wikipedia put them side by side. */
export function formulaBeside(drawing: Element): Element | undefined {
  return [drawing.previousElementSibling, drawing.nextElementSibling]
    .map((other) => other?.firstElementChild)
    .find(
      (inner): inner is Element =>
        inner?.localName === "math" &&
        !inner.nextSibling &&
        !inner.previousSibling?.textContent?.trim(),
    );
}
