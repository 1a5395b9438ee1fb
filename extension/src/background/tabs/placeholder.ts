/** A reopened tab that must not load yet shows a `data:` page with the real address after `#`. */

import type { PageToOpen } from "../../generated/protocol";
import { MARKER, pageUrl } from "../../text/placeholder-url";

/** Chromium refuses a longer URL. */
const MAX_URL_CHARS = 2 * 1024 * 1024;
const MAX_TITLE_CHARS = 300;

/**
 * The page goes on by itself only if the worker has not begun to load it, as the worker's request
 * carries every cookie. After Back it stays, or there would be no way past it.
 */
const BODY = `<meta name=color-scheme content="light dark">
<body style="font:16px system-ui;margin:20vh 10vw;overflow-wrap:anywhere"><h2 id=t></h2><a id=a></a>
<script>t.textContent=document.title;a.href=a.textContent=location.hash.slice(1);
let left;onbeforeunload=()=>{left=1};
(document.onvisibilitychange=()=>setTimeout(()=>{
if(!document.hidden&&!left&&history.length<2)location.replace(a.href)},1500))()</script>`;

/** The address of a placeholder for `page`, if it is a web page that fits in one. */
export function placeholderFor({ url, title }: PageToOpen): string | undefined {
  if (!/^https?:\/\//i.test(url)) return undefined;
  const text = (title || url).slice(0, MAX_TITLE_CHARS).toWellFormed();
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const html = `<!doctype html><title>${escaped}</title>${BODY}`;
  const address = `${MARKER}${encodeURIComponent(html)}#${url}`;
  return address.length < MAX_URL_CHARS ? address : undefined;
}

export function isPlaceholder({ url, pendingUrl }: chrome.tabs.Tab): boolean {
  const shown = pendingUrl || url || "";
  return pageUrl(shown) !== shown;
}

/** `tab` as the sleeping or loading tab that its placeholder stands for. */
export function asItsPage(tab: chrome.tabs.Tab): chrome.tabs.Tab {
  const discarded = tab.discarded || isPlaceholder(tab);
  return { ...tab, discarded, url: tab.url && pageUrl(tab.url) };
}

/** Loads the tab's page, or loads it again. */
export async function load(id: number): Promise<void> {
  if (!(await leavePlaceholder(id))) await chrome.tabs.reload(id);
}

async function leavePlaceholder(id: number): Promise<boolean> {
  const tab = await chrome.tabs.get(id);
  if (!isPlaceholder(tab)) return false;
  await chrome.tabs.update(id, { url: pageUrl(tab.pendingUrl || tab.url || "") });
  return true;
}

export function loadPlaceholdersWhenShown(): void {
  chrome.tabs.onActivated.addListener(({ tabId }) => {
    leavePlaceholder(tabId).catch(() => {});
  });
}
