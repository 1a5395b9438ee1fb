/** The hub's calls for monitors, adapters, scripts and search. */

import type { Handlers } from "../handlers";
import { keyOf } from "../tabs/keys";
import { runScript } from "./code";
import { observe } from "./observe";
import { listPages } from "./pages";
import { expectScripts, tendScripts } from "./scripts";
import { survey, surveyUrl } from "./survey";

export const watchHandlers = {
  listPages: ({ domains, also }) => listPages(domains, (tabId) => keyOf(tabId) === also),
  observe,
  survey,
  surveyUrl,
  runScript,
  expectScripts,
  tendScripts,
} satisfies Partial<Handlers>;
