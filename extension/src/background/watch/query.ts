/** Looks up selectors, in an open tab or in a temporary one. */

import { Fault } from "../../errors/fault";
import type { FoundRow, Lookup, QueryPage, QueryResult, QueryUrl } from "../../generated/protocol";
import { Gone } from "../page/tab/script";
import type { Visit } from "../page/tab/visit";
import { sleep } from "../runtime/deadline";
import { refuseIfPaused } from "../runtime/pause";
import { editsSettled } from "../tabs/edit";
import { idOf } from "../tabs/keys";
import { loaded } from "../tabs/loading";
import { inTemporaryTab } from "../tabs/temporary";
import { peekAtPage } from "./pages";

const QUERY_MS = 3000;
/** After this, a page that is still fetching its images is read as it is. */
const LOAD_MS = 4000;
const FILL_MS = 10_000;
const STEP_MS = 150;

export function queryPage({ tab, sites, lookups }: QueryPage): Promise<QueryResult> {
  return peekAtPage(idOf(tab), sites, QUERY_MS, (visit) => lookUp(visit, lookups));
}

export async function queryUrl({ url, sites, lookups }: QueryUrl): Promise<QueryResult> {
  await editsSettled();
  return inTemporaryTab(url, async (tabId) => {
    await loaded(tabId, LOAD_MS);
    return peekAtPage(tabId, sites, FILL_MS, async (visit) => {
      for (; ; await sleep(STEP_MS)) {
        await refuseIfPaused();
        const page = await lookUp(visit, lookups).catch((error: unknown) => {
          if (!(error instanceof Gone)) throw error;
        });
        // A 403 or a 503 may be a check that goes on to the results by itself.
        const hasFailed = page?.status === 500 || page?.status === 502;
        if (page && (visit.left <= 0 || hasFailed || page.found.flat().some(isFilled))) return page;
        if (visit.left <= 0) throw new Fault("TIMEOUT", "The site did not answer. Retry later.");
      }
    });
  });
}

/** Some pages put in empty rows first. */
function isFilled({ cells: [first] }: FoundRow): boolean {
  return first === undefined || first.some(Boolean);
}

async function lookUp(visit: Visit, lookups: Lookup[]): Promise<QueryResult> {
  const [top] = await visit.frames();
  const answer = await visit.call(top, "query", lookups);
  if (typeof answer === "string") throw new Fault("INVALID_ARGUMENT", answer);
  const { secrets } = visit.session;
  for (const row of answer.found.flat()) {
    row.cells = row.cells.map((texts) => texts.map((text) => secrets.redact(text)));
  }
  return { ...answer, title: secrets.redact(answer.title) };
}
