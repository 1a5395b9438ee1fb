/** The hub's calls for monitors, adapters, scripts and search. */

import type { Handlers } from "../runtime/calls";
import { keyOf } from "../tabs/keys";
import { runScript } from "./code";
import { observe } from "./observe";
import { listPages } from "./pages";
import { queryPage, queryUrl } from "./query";
import { expectScripts, reconcileScripts } from "./scripts";
import { syntaxProblem } from "./syntax";

export const watchHandlers = {
  listPages: ({ domains, also }) => listPages(domains, (tabId) => keyOf(tabId) === also),
  observe,
  queryPage,
  queryUrl,
  checkSyntax: async ({ source }) => syntaxProblem(source),
  runScript,
  expectScripts,
  reconcileScripts,
} satisfies Partial<Handlers>;
