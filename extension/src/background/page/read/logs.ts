/** The console and the network log, filtered and cut to a budget. */

import type { Log, LogFilter, ReadConsole, ReadNetwork } from "../../../generated/protocol";
import { clip } from "../../../text/strings";
import { estimateTokens } from "../outline/tokens";
import { learnSecrets } from "../tab/capture";
import type { Request } from "../tab/network";
import type { Visit } from "../tab/visit";
import { bodyOf } from "./body";

const LEVELS = ["debug", "info", "warning", "error"];
const MAX_ENTRY = 1_000;
const MAX_URL = 300;

export async function readConsole(visit: Visit, { filter, level }: ReadConsole): Promise<Log> {
  await learnSecrets(visit);
  await visit.requireDebugger("Reading the console");
  await visit.wait(visit.session.debugger.watchConsole());
  const { messages, secrets } = visit.session;
  const entries = messages.all
    .filter((message) => LEVELS.indexOf(message.level) >= LEVELS.indexOf(level))
    .filter((message) => visit.permits(message.source))
    .map((message) => clip(`${message.level}: ${secrets.redactUrls(message.text)}`, MAX_ENTRY));
  return latest(entries, filter);
}

export async function readNetwork(visit: Visit, request: ReadNetwork): Promise<Log> {
  await learnSecrets(visit);
  await visit.attach();
  const { network, secrets } = visit.session;
  const line = (entry: Request): string => {
    const outcome = entry.error ?? (entry.status || (entry.endedAt ? "done" : "pending"));
    const time = entry.endedAt
      ? ` ${Math.max(Math.round(entry.endedAt - entry.startedAt), 0)} ms`
      : "";
    const url = clip(secrets.redactUrls(entry.url), MAX_URL);
    const headers = [
      ...entry.requestHeaders.map((header) => `\n  > ${clip(secrets.redactUrls(header), MAX_URL)}`),
      ...entry.responseHeaders.map(
        (header) => `\n  < ${clip(secrets.redactUrls(header), MAX_URL)}`,
      ),
    ];
    const summary = `${outcome} ${entry.method} ${url} ${entry.kind}${time}`.replace("  ", " ");
    return request.headers ? summary + headers.join("") : summary;
  };
  const entries = [...(await unwatched(visit)), ...network.requests]
    .filter(({ url, documentUrl }) => visit.permits(url) && visit.permits(documentUrl))
    .filter(({ error, status = 0 }) => !request.failed || error !== undefined || status >= 400)
    .sort((a, b) => a.startedAt - b.startedAt);
  if (!request.body) return latest(entries.map(line), request.filter);
  const { text, offset, maxTokens } = request.filter;
  const wanted = text?.toLowerCase() ?? "";
  const matching = entries.filter((entry) => line(entry).toLowerCase().includes(wanted));
  const entry = matching.at(-1 - offset);
  const shown = entry ? [`${line(entry)}\n${await bodyOf(visit, entry, maxTokens)}`] : [];
  return { total: matching.length, entries: shown };
}

/** The page's own record of requests that the debugger did not see. It has no method or headers. */
async function unwatched(visit: Visit): Promise<Request[]> {
  const [top] = await visit.frames();
  const seen = Map.groupBy(visit.session.network.requests, ({ url }) => url);
  const resources = top.url === "about:blank" ? [] : await visit.call(top, "resources");
  return resources
    .filter(({ url }) => !seen.get(url)?.pop())
    .map(({ durationMs, ...resource }) => ({
      ...resource,
      order: 0,
      method: "",
      documentUrl: top.url,
      endedAt: resource.startedAt + durationMs,
      requestHeaders: [],
      responseHeaders: [],
    }));
}

export function latest(all: string[], { text, limit, offset, maxTokens }: LogFilter): Log {
  const wanted = text?.toLowerCase() ?? "";
  const matching = all.filter((entry) => entry.toLowerCase().includes(wanted));
  const entries: string[] = [];
  let left = maxTokens;
  for (const entry of matching.toReversed().slice(offset, offset + limit)) {
    left -= estimateTokens(entry) + 1;
    if (left < 0 && entries.length > 0) break;
    entries.unshift(entry);
  }
  return { total: matching.length, entries };
}
