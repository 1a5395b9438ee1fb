/** Scans the frame: whole if it is small, and otherwise by the shortcut that the worker allows. */

import { resetChanges } from "../dom/activity";
import { elementOf, sweep } from "../dom/nodes";
import { rootContext } from "./context";
import { isControlRole, roleOf } from "./controls";
import { scanViewer } from "./documents";
import { counterSteps, resetGenerated } from "./generated";
import type { Scan, ScanOptions } from "./model";
import { isSecret, secretValues } from "./secrets";
import { Sections } from "./sections";
import { Skim } from "./skim";
import { Walk } from "./walk";

/** With fewer elements, a whole scan takes a few frames at most. */
const LARGE = 5_000;

export function scan(options: ScanOptions): Scan {
  if (options.watch) resetChanges();
  sweep();
  const viewed = scanViewer();
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const status = load?.responseStatus;
  if (viewed) return { ...viewed, status };
  resetGenerated();
  const walk = new Walk(
    options.within === undefined ? undefined : captionedBy(elementOf(options.within)),
    options.sought ?? "",
  );
  const isLarge = innerHeight > 0 && document.getElementsByTagName("*").length > LARGE;
  const skim = isLarge && options.skim ? new Skim(walk, options.skim) : undefined;
  const sections = isLarge && options.kept && !skim ? new Sections(walk, options.kept) : undefined;
  const steps = counterSteps();
  walk.shortcut = skim ?? sections;
  const root = document.documentElement;
  if (root) walk.visit(root, rootContext());
  walk.shortcut = undefined;
  const skimmed = skim?.finish();
  if (skimmed && counterSteps() !== steps) return scan({ ...options, skim: undefined });
  const isSole = window.length === 0 && !walk.hasFrame;
  return {
    lines: walk.out.lines,
    secrets: secretValues(walk.fields.filter(isSecret)),
    cut: walk.cut || walk.out.full,
    sole: isSole ? { url: location.href, title: document.title } : undefined,
    status,
    sections: sections?.found,
    ...skimmed,
  };
}

/** A legend or a caption stands for the group that it names. */
function captionedBy(element: Element): Element {
  if (isControlRole(roleOf(element))) return element;
  const group = `:is(fieldset, [role=group])[aria-labelledby~="${CSS.escape(element.id)}"]`;
  const named = element.closest("legend, caption, figcaption")?.parentElement;
  return named ?? (element.getRootNode() as ParentNode).querySelector(group) ?? element;
}
