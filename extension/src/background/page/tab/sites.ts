/** Applies the site rules that the hub sends with each call. */

import type { Sites } from "../../../generated/protocol";

export function permits(rules: Sites[], address: string): boolean {
  const url = URL.parse(address.replace(/^(blob|filesystem):/, ""));
  // Such a frame has no site of its own; it is judged with the page that holds it.
  if (!url || /^(about|data):$/.test(url.protocol)) return true;
  if (!/^https?:$/.test(url.protocol)) return false;
  const host = url.hostname.replace(/\.+$/, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const covers = (site: string): boolean =>
    [host, `${host}:${port}`].some((name) => name === site || name.endsWith(`.${site}`));
  return rules.every(
    ({ allow, deny }) => !deny.some(covers) && (allow.length === 0 || allow.some(covers)),
  );
}
