/** Notices the downloads that an action starts. The browser does not say which tab began one. */

import { Fault } from "../../../errors/fault";
import type { Download } from "../../../generated/protocol";
import type { Visit } from "../tab/visit";

const MAX_DOWNLOADS = 20;

export class Downloads {
  /** The addresses that the debugger saw this tab start to download. */
  readonly announced = new Set<string>();
  readonly #created: chrome.downloads.DownloadItem[] = [];
  readonly #ended = new Set<number>();
  readonly #own = new Set<number>();
  /** The addresses that this tab opened other tabs for. */
  readonly #openedFor = new Set<string>();
  readonly #stopAnnouncements: () => void;

  constructor(private readonly visit: Visit) {
    this.#stopAnnouncements = visit.session.debugger.on("Page.downloadWillBegin", ({ url }) =>
      this.announced.add(url),
    );
    chrome.webNavigation.onCreatedNavigationTarget.addListener(this.#onOpened);
    chrome.downloads.onCreated.addListener(this.#onCreated);
    chrome.downloads.onChanged.addListener(this.#onChanged);
  }

  dispose(): void {
    this.#stopAnnouncements();
    chrome.webNavigation.onCreatedNavigationTarget.removeListener(this.#onOpened);
    chrome.downloads.onCreated.removeListener(this.#onCreated);
    chrome.downloads.onChanged.removeListener(this.#onChanged);
  }

  async start(url: string): Promise<void> {
    const id = await chrome.downloads.download({ url, saveAs: false }).catch((error: unknown) => {
      throw new Fault(
        "COMMAND_FAILED",
        `The browser refused the download (${error}). Check the URL.`,
      );
    });
    this.#own.add(id);
  }

  get ids(): number[] {
    const { session } = this.visit;
    const origins = session.watching.map(({ url }) => URL.parse(url)?.origin);
    const isOurs = ({ url, finalUrl, referrer }: chrome.downloads.DownloadItem): boolean =>
      this.announced.has(url) ||
      this.announced.has(finalUrl) ||
      this.#openedFor.has(url) ||
      // A link that opens a tab downloads from there; and without the debugger nothing is announced.
      ((!session.debugger.attached || this.#openedFor.size > 0) &&
        origins.includes(URL.parse(referrer || url)?.origin));
    return [...new Set([...this.#own, ...this.#created.filter(isOurs).map(({ id }) => id)])];
  }

  get finished(): boolean {
    const { ids } = this;
    return ids.length > 0 && ids.every((id) => this.#ended.has(id));
  }

  async report(): Promise<Download[]> {
    const found = await Promise.all(this.ids.map((id) => chrome.downloads.search({ id })));
    return Promise.all(found.flat().map((item) => this.#describe(item)));
  }

  async #describe(item: chrome.downloads.DownloadItem): Promise<Download> {
    if (!this.visit.permits(item.finalUrl)) {
      const { id } = item;
      await chrome.downloads
        .cancel(id)
        .then(() => chrome.downloads.removeFile(id))
        .catch(() => {});
      throw new Fault(
        "DENIED",
        "The download came from a site that the person's rules deny, and was removed.",
      );
    }
    if (item.state === "interrupted") {
      throw new Fault(
        "COMMAND_FAILED",
        `The download failed (${item.error}). Check the link, then try again.`,
      );
    }
    return { path: item.filename, bytes: item.bytesReceived, finished: item.state === "complete" };
  }

  readonly #onOpened = ({ sourceTabId, url }: { sourceTabId: number; url: string }): void => {
    if (sourceTabId === this.visit.session.tabId) this.#openedFor.add(url);
  };

  readonly #onCreated = (item: chrome.downloads.DownloadItem): void => {
    if (this.#created.length < MAX_DOWNLOADS) this.#created.push(item);
    if (item.state !== "in_progress") this.#ended.add(item.id);
    this.visit.session.waiters.wake();
  };

  readonly #onChanged = ({ id, state }: chrome.downloads.DownloadDelta): void => {
    if (state && state.current !== "in_progress") this.#ended.add(id);
    this.visit.session.waiters.wake();
  };
}
