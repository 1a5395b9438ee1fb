/** The entry point that the worker injects, on need, into the isolated world of a frame. */

import * as events from "./act/events";
import { caretToEnd, choose, field, focus, focused, loss, pick } from "./act/fields";
import * as files from "./act/files";
import * as guards from "./act/guards";
import { traverse } from "./act/history";
import { bounds, lift, reach, under } from "./act/reach";
import { reveal, scroll } from "./act/scroll";
import * as typing from "./act/typing";
import { unveil, veil } from "./act/veil";
import { nextChange, nextFrame, quiet, rest } from "./activity";
import { childGreeted, expectChild, greetParent } from "./frames";
import { Detached } from "./nodes";
import {
  attributes,
  attributesOfAll,
  checked,
  documentState,
  partAt,
  resources,
  select,
} from "./scan/inspect";
import { scan } from "./scan/walk";
import { secretValues } from "./secrets";
import { hostScript, keepScripts } from "./watch/host";
import { revision, sample } from "./watch/sample";
import { survey } from "./watch/survey";

const methods = {
  ...{ scan, select, partAt, attributes, checked, documentState, resources, secretValues },
  ...{ quiet, nextChange, nextFrame, rest, traverse },
  ...{ expectChild, greetParent, childGreeted },
  ...{ reach, lift, under, bounds, field, focus, focused, pick, choose, scroll, reveal },
  ...{ veil, unveil, attributesOfAll, caretToEnd, loss },
  ...{ revision, sample, survey, hostScript, keepScripts },
  ...events,
  ...files,
  ...guards,
  ...typing,
};

export type Engine = typeof methods;

export type Answer<T> = { value: T } | { detached: true } | { error: string };

/** Takes and gives JSON text, which crosses to the worker far faster than objects do. */
async function run(method: keyof Engine, args: string): Promise<string> {
  let answer: Answer<unknown>;
  try {
    answer = { value: await Reflect.apply(methods[method], undefined, JSON.parse(args)) };
  } catch (error) {
    answer = error instanceof Detached ? { detached: true } : { error: String(error) };
  }
  return JSON.stringify(answer);
}

declare global {
  var agenticTabsEngine: typeof run | undefined;
}

// An element with this id would also show up under the name, so check what is there.
if (typeof globalThis.agenticTabsEngine !== "function") globalThis.agenticTabsEngine = run;
