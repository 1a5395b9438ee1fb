/** The hub's calls about pages. */

import type { PageCallOptions } from "../../generated/protocol";
import { pageUrl } from "../../text/placeholder-url";
import type { Handlers } from "../runtime/calls";
import { idOf } from "../tabs/keys";
import { collect } from "./act/collect";
import { listPageTools } from "./act/page-tool";
import { act } from "./act/perform";
import { evaluate } from "./evaluate";
import { openPage, showPage } from "./open";
import { listOpened, markOpened } from "./opened";
import { readConsole, readNetwork } from "./read/logs";
import { describe, find, read } from "./read/outline";
import { screenshot } from "./screenshot";
import { soughtIn } from "./sought";
import { stage } from "./staging";
import { seek } from "./tab/capture";
import { Session } from "./tab/session";
import { Visit } from "./tab/visit";
import { recallRef } from "./target/recall";

function visiting<R extends { options: PageCallOptions }, T>(
  handler: (visit: Visit, request: R) => Promise<T>,
): (request: R, signal: AbortSignal) => Promise<T> {
  return (request: R, signal: AbortSignal): Promise<T> =>
    Visit.run(
      idOf(request.options.tab),
      request.options,
      (visit) => {
        seek(visit, soughtIn(request));
        return handler(visit, request);
      },
      {
        signal,
      },
    );
}

export const pageHandlers = {
  openPage,
  showPage,
  markOpened,
  listOpened,
  locatePage: async ({ tab }) => pageUrl(await Session.urlOf(idOf(tab))),
  releasePage: ({ tab }) => Session.release(idOf(tab)),
  readPage: visiting(read),
  collectRows: visiting(collect),
  findElements: visiting(find),
  recallRef: (call) => Session.use(idOf(call.tab), async (session) => recallRef(session, call)),
  describePage: visiting(describe),
  act: visiting(act),
  stageFile: (piece) => Session.use(idOf(piece.tab), (session) => stage(session, piece)),
  screenshot: visiting(screenshot),
  evaluate: visiting(evaluate),
  readConsole: visiting(readConsole),
  readNetwork: visiting(readNetwork),
  listPageTools: visiting(listPageTools),
} satisfies Partial<Handlers>;
