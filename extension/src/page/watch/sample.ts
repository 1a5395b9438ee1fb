/** What a monitor reads of a page. */

import type { Observation } from "../../generated/protocol";
import { head } from "../../text/strings";
import { contains, isShown, queryAll } from "../dom";
import { resetGenerated } from "../scan/generated";
import { secretFields, secretValues } from "../scan/secrets";
import { copyVisible, linesOf } from "../scan/visible";
import { problemWith } from "./query";
import { isRow } from "./rows";

const MAX_CHARS = 500_000;
const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

export interface Sample extends Observation {
  /** The page says that it is not ready. */
  busy: boolean;
  requests: number;
  secrets: string[];
}

let changes = 0;
let observer: MutationObserver | undefined;

/** Names the document and its state. One change ends the observing, until this is next asked. */
export function revision(): string {
  observer ??= new MutationObserver(() => {
    changes++;
    observer?.disconnect();
  });
  observer.observe(document, CHANGES);
  return `${performance.timeOrigin} ${changes}`;
}

/** The reading, or what is wrong with the selector. */
export function sample(selector: string | null): Sample | string {
  const problem = problemWith(selector);
  if (problem) return problem;
  const parts = queryAll(document.documentElement, selector ?? "body");
  const copy = document.implementation.createHTMLDocument();
  resetGenerated();
  let outer: Element | undefined;
  for (const part of parts) {
    if (outer && contains(outer, part)) continue;
    outer = part;
    const isDrawn = isShown(part) || getComputedStyle(part).display === "contents";
    if (!isDrawn) continue;
    const holder = copy.body.appendChild(copy.createElement("div"));
    // Each of several matches is a row of what is watched.
    if (parts.length > 1) holder.role = "listitem";
    copyVisible(part, holder, { chars: MAX_CHARS });
  }
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const fields = secretFields();
  return {
    url: location.href,
    revision: revision(),
    status: arrival?.responseStatus ?? 0,
    asksPassword: fields.some((field) => field.type === "password" && isShown(field)),
    content:
      parts.length > 0
        ? { found: head(linesOf(copy.body, isRow), MAX_CHARS) }
        : { absent: "Nothing on the page matches the selector." },
    busy: document.readyState !== "complete" || !!document.querySelector('[aria-busy="true"]'),
    requests: performance.getEntriesByType("resource").length,
    secrets: secretValues(fields),
  };
}
