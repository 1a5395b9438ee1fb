/** The words that a call looks for, which pick the rows to scan in a huge list. */

/** The fields that name things in a target, a condition or a read. */
const NAMING = new Set(["name", "nearby", "query", "row", "text"]);

export function soughtIn(request: unknown, isName = false): string {
  if (typeof request === "string") return isName ? request : "";
  if (typeof request !== "object" || request === null) return "";
  const isList = Array.isArray(request);
  // What is typed is not looked for.
  const isTyped = (key: string): boolean =>
    key === "text" && "kind" in request && request.kind === "type";
  return Object.entries(request)
    .map(([key, value]) => soughtIn(value, isList ? isName : NAMING.has(key) && !isTyped(key)))
    .filter(Boolean)
    .join(" ");
}
