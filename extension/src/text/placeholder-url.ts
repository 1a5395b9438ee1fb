/** Browsers keep placeholder tabs across restarts and upgrades, so the marker never changes. */
export const MARKER = `data:text/html;charset=utf-8,${encodeURIComponent("<!--agentic-tabs 1-->")}`;

/** The address of the page that `url` is or stands for. */
export function pageUrl(url: string): string {
  if (!url.startsWith(MARKER)) return url;
  const real = url.slice(url.indexOf("#") + 1);
  return /^https?:\/\//i.test(real) ? real : url;
}
