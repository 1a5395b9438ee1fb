/** The entry point that the worker injects, on need, into the isolated world of a frame. */

import * as banner from "./act/banner";
import * as collect from "./act/collect";
import * as drop from "./act/drop";
import * as editors from "./act/editors";
import * as events from "./act/events";
import {
  caretToEnd,
  choose,
  field,
  focus,
  focused,
  isLocked,
  loss,
  pick,
  popupOf,
  revertedChoice,
} from "./act/fields";
import * as files from "./act/files";
import { guardPointer, guardSecrets, reachAndGuard, unguard, verdict } from "./act/guards";
import { traverse } from "./act/history";
import { mask, unmask } from "./act/mask";
import * as options from "./act/options";
import * as pane from "./act/pane";
import { arePieces, bounds, lift, reach, uncoveredBounds, under } from "./act/reach";
import { reveal, scroll } from "./act/scroll";
import * as selection from "./act/selection";
import * as submit from "./act/submit";
import * as tools from "./act/tools";
import * as typing from "./act/typing";
import { nextChange, settled, stopWatching } from "./dom/activity";
import { nextFrame } from "./dom/clock";
import { childGreeted, expectChild, greetParent } from "./dom/frames";
import { Detached, follow } from "./dom/nodes";
import { scan } from "./scan";
import {
  attributes,
  attributesOfAll,
  checked,
  documentState,
  partAt,
  resources,
  select,
} from "./scan/inspect";
import { secretValues } from "./scan/secrets";
import { hostScript, keepScripts } from "./watch/host";
import { query } from "./watch/query";
import { revision, sample } from "./watch/sample";

const methods = {
  ...{ scan, select, partAt, attributes, checked, documentState, resources, secretValues },
  ...{ settled, nextChange, nextFrame, stopWatching, traverse },
  ...{ expectChild, greetParent, childGreeted },
  ...{ reach, lift, under, bounds, field, focus, focused, pick, choose, scroll, reveal },
  ...{ mask, unmask, attributesOfAll, caretToEnd, loss },
  ...{ revision, sample, query, hostScript, keepScripts },
  ...{ arePieces, uncoveredBounds, follow, isLocked, popupOf, revertedChoice },
  ...banner,
  ...drop,
  ...editors,
  ...options,
  ...pane,
  ...selection,
  ...submit,
  ...tools,
  ...events,
  ...files,
  ...{ guardPointer, guardSecrets, reachAndGuard, unguard, verdict },
  ...typing,
  ...collect,
};

export type Engine = typeof methods;

export type Answer<T> = { value: T } | { detached: true } | { error: string };

export type Call = [method: keyof Engine, args: unknown[]];

async function answer([method, args]: Call): Promise<Answer<unknown>> {
  try {
    return { value: await Reflect.apply(methods[method], undefined, args) };
  } catch (error) {
    return error instanceof Detached ? { detached: true } : { error: String(error) };
  }
}

/** Runs calls in turn. They come and go as JSON text, which crosses far faster than objects do. */
async function run(calls: string): Promise<string> {
  const answers: Answer<unknown>[] = [];
  for (const call of JSON.parse(calls) as Call[]) answers.push(await answer(call));
  return JSON.stringify(answers);
}

declare global {
  var agenticTabsEngine: typeof run | undefined;
}

// An element with this id would also show up under the name, so check what is there.
if (typeof globalThis.agenticTabsEngine !== "function") globalThis.agenticTabsEngine = run;
