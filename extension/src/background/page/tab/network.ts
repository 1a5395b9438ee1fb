/** The requests of one tab, for `network` and for knowing when an action's requests have finished. */

import type { Protocol } from "devtools-protocol";
import { classify } from "../../../errors/chromium";
import { clip } from "../../../text/strings";
import type { Debugger } from "./debugger";

const MAX_REQUESTS = 500;
const MAX_HEADERS = 40;
const PRIVATE_HEADER = /cookie|auth|token|secret|session|key|csrf|xsrf|signature|credential/i;

export interface Request {
  /** Requests are numbered as they start. */
  order: number;
  method: string;
  url: string;
  documentUrl: string;
  kind: string;
  startedAt: number;
  endedAt?: number;
  status?: number;
  error?: string;
  requestHeaders: string[];
  responseHeaders: string[];
  /** How to ask the debugger for the response. A redirect has none. */
  response?: { requestId: string; sessionId: string | undefined; mimeType: string };
}

export class NetworkLog {
  count = 0;
  readonly #requests = new Map<string, Request>();

  constructor(link: Debugger) {
    link.on("Network.requestWillBeSent", (event) => this.#started(event));
    link.on("Network.responseReceived", ({ requestId, response }, sessionId) => {
      this.#answered(requestId, response);
      const request = this.#requests.get(requestId);
      if (request) request.response = { requestId, sessionId, mimeType: response.mimeType };
      // The body of an error is often never read, and that of a stream never ends.
      const streams = response.mimeType === "text/event-stream";
      if (streams || response.status >= 400) this.#ended(requestId);
    });
    link.on("Network.loadingFinished", ({ requestId }) => this.#ended(requestId));
    link.on("Network.loadingFailed", ({ requestId, errorText }) =>
      this.#ended(requestId, errorText),
    );
    link.on("Page.frameNavigated", ({ frame }, sessionId) => {
      if (!frame.parentId && !sessionId) this.abandon();
    });
  }

  get requests(): Request[] {
    return [...this.#requests.values()];
  }

  /** No word will come of the requests that are open now. */
  abandon(): void {
    for (const request of this.#requests.values()) request.endedAt ??= Date.now();
  }

  #started(event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse } = event;
    if (request.url.startsWith("data:")) return;
    const earlier = this.#requests.get(requestId);
    if (earlier && redirectResponse) {
      this.#answered(requestId, redirectResponse);
      this.#ended(requestId);
      this.#requests.delete(requestId);
      this.#requests.set(`${requestId}/${earlier.order}`, earlier);
    }
    this.#requests.set(requestId, {
      order: ++this.count,
      method: request.method,
      url: clip(request.url, 4_000),
      documentUrl: clip(event.documentURL, 4_000),
      kind: event.type?.toLowerCase() ?? "other",
      startedAt: event.wallTime * 1_000,
      requestHeaders: publicHeaders(request.headers),
      responseHeaders: [],
    });
    const [oldest] = this.#requests.keys();
    if (this.#requests.size > MAX_REQUESTS && oldest) this.#requests.delete(oldest);
  }

  #answered(requestId: string, response: Protocol.Network.Response): void {
    const request = this.#requests.get(requestId);
    if (!request) return;
    request.status = response.status;
    request.responseHeaders = publicHeaders(response.headers);
  }

  #ended(requestId: string, error?: string): void {
    const request = this.#requests.get(requestId);
    if (!request || request.endedAt) return;
    request.endedAt = Date.now();
    // The browser also "aborts" a response whose body the page never reads.
    if (!request.status || classify(error) !== "aborted") request.error = error;
  }
}

function publicHeaders(headers: Protocol.Network.Headers): string[] {
  return Object.entries(headers)
    .filter(([name]) => !PRIVATE_HEADER.test(name))
    .slice(0, MAX_HEADERS)
    .map(([name, value]) => clip(`${name.toLowerCase()}: ${value}`, 1_000));
}
