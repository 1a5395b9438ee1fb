/** The hub's calls for monitors, adapters and scripts. */

import { Fault } from "../../fault";
import type { Handlers } from "../handlers";
import { idOf, keyOf } from "../tabs/keys";
import { runScript } from "./code";
import { observe } from "./observe";
import { listPages, look } from "./pages";
import { expectScripts, tendScripts } from "./scripts";

const SURVEY_MS = 3000;

export const watchHandlers = {
  listPages: ({ domains, also }) => listPages(domains, (tabId) => keyOf(tabId) === also),
  observe,
  survey: ({ tab, sites, lookups }) =>
    look(idOf(tab), sites, SURVEY_MS, async (visit) => {
      const [top] = await visit.frames();
      const answer = await visit.call(top, "survey", lookups);
      if (typeof answer === "string") throw new Fault("INVALID_ARGUMENT", answer);
      const { secrets } = visit.session;
      for (const row of answer.found.flat()) {
        row.cells = row.cells.map((texts) => texts.map((text) => secrets.strike(text)));
      }
      return { ...answer, title: secrets.strike(answer.title) };
    }),
  runScript,
  expectScripts,
  tendScripts,
} satisfies Partial<Handlers>;
