/** The banner on which the person reads an agent's request and answers it. */

/** Unless the worker renews it, the banner goes, so that none outlives its call. */
const LEASE_MS = 5_000;
const BUTTON = "margin-left: 8px; padding: 6px 14px; font: inherit; cursor: pointer";
const HOST = `all: initial; position: fixed; inset: auto 0 16px; margin: 0 auto; z-index: 2147483647;
  display: flex; align-items: center; width: fit-content; max-width: min(90vw, 640px);
  padding: 12px 16px; border: 2px solid #2952cc; border-radius: 10px; pointer-events: auto;
  color-scheme: light; background: #fff; color: #1b1d22; font: 14px/1.4 system-ui, sans-serif`;

export type Reply = "done" | "declined";

let banner: { id: string; host: HTMLElement; reply: Reply | null; lease?: number } | undefined;

function build(message: string, onReply: (reply: Reply) => void): HTMLElement {
  const host = document.createElement("div");
  host.style.cssText = HOST.replaceAll(";", " !important;");
  host.popover = "manual";
  const text = document.createElement("span");
  text.role = "alert";
  text.style.overflowWrap = "anywhere";
  text.textContent = `Your agent asks: ${message}`;
  const button = (label: string, reply: Reply): HTMLElement => {
    const element = document.createElement("button");
    element.style.cssText = BUTTON;
    element.textContent = label;
    element.addEventListener("click", (event) => {
      event.stopPropagation();
      if (event.isTrusted) onReply(reply);
    });
    return element;
  };
  host
    .attachShadow({ mode: "closed" })
    .append(text, button("Done", "done"), button("Decline", "declined"));
  return host;
}

/** Shows the request, or keeps it shown, and gives the reply so far. */
export function showBanner(id: string, message: string): Reply | null {
  if (banner?.id !== id) {
    hideBanner();
    const host = build(message, (reply) => {
      if (banner) banner.reply = reply;
    });
    banner = { id, host, reply: null };
  }
  const { host, reply } = banner;
  // Outside a modal dialog nothing takes a click.
  const parent = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
  if (host.parentNode !== parent) {
    parent.append(host);
    host.showPopover();
  }
  host.inert = false;
  clearTimeout(banner.lease);
  banner.lease = setTimeout(() => host.remove(), LEASE_MS);
  return reply;
}

export function hideBanner(): void {
  clearTimeout(banner?.lease);
  banner?.host.remove();
  banner = undefined;
}
